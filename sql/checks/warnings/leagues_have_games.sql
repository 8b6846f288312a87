-- Every league has a season. One that has none may not be out yet, or may be asked for by the wrong year.
select
    league,
    'The source has no games in the seasons asked for. A season is the year in which it starts.' as problem
from plan.leagues
anti join meta.seasons using (league)
