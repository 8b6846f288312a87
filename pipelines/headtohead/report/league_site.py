"""The pages of one league: which there are, what each depends on, and how each is drawn."""

from collections.abc import Collection, Iterator

from headtohead.modelling.forecaster import draws_are_common
from headtohead.report.league_page import league_context
from headtohead.report.outlook import read_outlooks
from headtohead.report.picker import read_pickers
from headtohead.report.reading import PublishedLeague, PublishedSeason, Record
from headtohead.report.rendering import fingerprint, render
from headtohead.report.season_page import season_context
from headtohead.report.team_page import read_team_pages, team_charts


class LeagueSite:
    def __init__(self, league: PublishedLeague) -> None:
        self.league = league
        self._draws = draws_are_common(league.connection, league.name)
        self._outlooks = read_outlooks(league)
        self._teams = read_team_pages(league, self._outlooks)
        years = [None, *(season.year for season in league.seasons), None]
        self._neighbours = {s.year: (years[n], years[n + 2]) for n, s in enumerate(league.seasons)}

    def manifest(self) -> Record:
        league, seasons = self.league, self.league.seasons
        refreshed = league.row["refreshed_at"]
        status = {
            "folder": league.folder,
            "title": league.title,
            "seasons": [season.year for season in seasons],
            "refreshed": f"{refreshed.day} {refreshed:%b %Y, %H:%M} UTC",
        }
        latest = seasons[-1] if seasons else None
        card = {"season": latest, "outlook": latest and self._outlooks[latest.year]}
        return {
            "pages": {self._path(file): print_ for file, print_ in self._fingerprints().items()},
            "status": status,
            "card": self._render("card.html", "", card | {"refreshed": status["refreshed"]}),
        }

    def draw(self, names: Collection[str]) -> Iterator[tuple[str, str]]:
        """Yield the name and text of each page that is asked for."""
        league = self.league
        seasons = [season for season in league.seasons if self._path(season.file) in names]
        for season, picker in zip(
            seasons, read_pickers(league, seasons, draws=self._draws), strict=True
        ):
            context = season_context(league, season, self._outlooks[season.year], picker)
            context["neighbours"] = self._neighbours[season.year]
            yield self._path(season.file), self._render("season.html", "../", context)
        for file, team in self._teams.items():
            if self._path(file) in names:
                context = team | team_charts(team)
                yield self._path(file), self._render("team.html", "../../", context)
        if (name := self._path("index.html")) in names:
            yield name, self._render("league.html", "../", league_context(league))

    def _fingerprints(self) -> dict[str, str]:
        league = self.league
        if not league.seasons:
            return {}
        common = (league.name, league.credit, league.words, self._draws)
        seasons = {s.file: fingerprint(common, self._shown_of(s)) for s in league.seasons}
        links = fingerprint(sorted(league.team_pages))
        return {
            **seasons,
            **{file: fingerprint(common, links, team) for file, team in self._teams.items()},
            "index.html": fingerprint(seasons, league.backtests[None]),
        }

    def _shown_of(self, season: PublishedSeason) -> object:
        """The fits' own fingerprints, in `season`, stand for their chances and histories."""
        league = self.league
        linked = [team["franchise"] in league.team_pages for team in season.teams]
        published = league.row["fingerprint"] if season is league.seasons[-1] else None
        return season, self._outlooks[season.year], self._neighbours[season.year], linked, published

    def _path(self, file: str) -> str:
        return f"{self.league.folder}/{file}"

    def _render(self, template: str, root: str, context: Record) -> str:
        league = self.league
        return render(template, {"league": league, "words": league.words, "root": root, **context})
