"""`headtohead show`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from headtohead.cli.forecasting import AsOf
from headtohead.cli.output import Format, print_rows, say

if TYPE_CHECKING:
    from headtohead.warehouse.rankings import Rankings, Record

BAR_WIDTH = 17
MOVERS_SHOWN = 3


def show(
    context: typer.Context,
    league: Annotated[str, typer.Argument(help="A league of the project.")],
    season: Annotated[int | None, typer.Option(help="Default: the latest with results.")] = None,
    model: Annotated[str, typer.Option(help="A model of the league.")] = "home",
    top: Annotated[int | None, typer.Option(min=1, help="Print only the first teams.")] = None,
    as_of: AsOf = None,
    output: Format = "table",
) -> None:
    """Print a league's rankings beside win percentage."""
    from headtohead.settings.project import Project
    from headtohead.warehouse.rankings import read_rankings
    from headtohead.warehouse.reading import open_warehouse

    project = Project.at(context.obj)
    name = project.league_name(league)
    with open_warehouse(project.published) as connection:
        if as_of is None:
            rankings = read_rankings(connection, name, season, model)
        else:
            from headtohead.modelling.rankings_as_of import rankings_as_of

            request = {"season": season, "model": model, "as_of": as_of}
            rankings = rankings_as_of(connection, name, project.leagues[name], request)
    if output == "table":
        say(_heading(rankings.fit, "contests" if rankings.teams[0]["contests"] else "games"))
        rows = _table(rankings)
    else:
        rows = rankings.teams
    print_rows(list(rows[0]), (list(row.values()) for row in rows[:top]), output)
    if output == "table" and rankings.moves:
        say(_movers(rankings))
    if rankings.fit["credit"]:
        say(rankings.fit["credit"])


def _heading(fit: Record, games: str) -> str:
    when = f" as of {fit['as_of']}" if "as_of" in fit else ""
    heading = f"{fit['league']} {fit['season']}{when}, model {fit['model']} ({fit['method']}): "
    heading += f"{fit['games']:,} {games}"
    if fit["home_effect"] is not None:
        heading += f", home effect {fit['home_effect']:.3f}"
        heading += f" (se {fit['home_effect_se']:.3f})" if fit["home_effect_se"] else ""
    apart = f"{fit['components']} groups never met, so each is ranked by itself."
    notes = [fit["note"], apart if _ranked_apart(fit) else None]
    notes.append("The source has only part of this season." if fit.get("partial") else None)
    return "\n".join([heading, *filter(None, notes)])


def _ranked_apart(fit: Record) -> bool:
    return bool(fit["components"] > 1 and not fit["one_scale"])


def _table(rankings: Rankings) -> list[Record]:
    teams = rankings.teams
    ends = (team[end] or 0 for team in teams for end in ("ability_low", "ability", "ability_high"))
    reach = max(map(abs, ends)) or 1
    record = ("wins", "losses", "ties") if any(t["ties"] for t in teams) else ("wins", "losses")
    named = any(team["name"] != team["team"] for team in teams)
    return [
        {
            **({"group": team["component"]} if _ranked_apart(rankings.fit) else {}),
            "rank": team["rank"],
            "team": team["team"],
            **({"name": team["name"]} if named else {}),
            "ability": team["ability"],
            "se": team["se"],
            "95% interval": _bar(team, reach),
            **(
                {name: team[name] for name in ("contests", "firsts")}
                if team["contests"]
                else {
                    "record": "-".join(str(team[count]) for count in record),
                    "win_pct": team["win_pct"],
                    "win_pct_rank": team["win_pct_rank"],
                }
            ),
        }
        for team in teams
    ]


def _bar(team: Record, reach: float) -> str:
    low, middle, high = (
        round(float((team[end] or team["ability"]) / reach + 1) / 2 * (BAR_WIDTH - 1))
        for end in ("ability_low", "ability", "ability_high")
    )
    return " " * low + "─" * (middle - low) + "●" + "─" * (high - middle)


def _movers(rankings: Rankings) -> str:
    moves, days = rankings.moves, [row["date"] for row in rankings.last_week]
    risen = [move for move in moves[:MOVERS_SHOWN] if move[1] > 0]
    fallen = [move for move in moves[::-1][:MOVERS_SHOWN] if move[1] < 0]
    changes = ", ".join(f"{name} {change:+.2f}" for name, change in risen + fallen)
    source = f"model {rankings.last_week[0]['model']}, results to {max(days)}"
    return f"Moved in the last week ({source}): {changes}"
