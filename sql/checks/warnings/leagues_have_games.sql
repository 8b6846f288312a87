-- The league has a season. One that has none may not be out yet, or may be asked for by the wrong year.
select 'The source has no games in the seasons asked for. A season is the year in which it starts.' as problem
where not exists (select 1 from core.teams)
