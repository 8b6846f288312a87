"""How much of a large league the pages show. The warehouse has the rest."""

TEAMS_LISTED = 2000  # in a season's rankings and standings
TEAM_PAGES = 1000
TEAMS_PICKED = 500  # in the head-to-head picker
TEAMS_FOR_EVERY_MODEL = 64  # above this, the picker offers one model
FRANCHISES_DRAWN = 120
TEAMS_COMPARED = 48  # in the charts of form, and of one model against another
FIXTURES_LISTED = 500  # on a season's page: so many to come, and so many overdue
MEETINGS = 5000  # fixtures that the picker knows of
GAMES_OF_A_TEAM = 200  # on its page: so many results, and so many fixtures
PLAYERS_OF_A_TEAM = 12
MISFITS_LISTED = 8  # judges, and items
