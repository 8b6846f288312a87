import typer

from headtohead.cli import forecasting as shared
from headtohead.cli.output import Format, print_rows, say


def standings(
    context: typer.Context,
    league: shared.League,
    season: shared.Season = None,
    as_of: shared.AsOf = None,
    output: Format = "table",
) -> None:
    """Print the table by the league's rules, with the tiebreaker that decided each place."""
    from headtohead.api import standings

    frame = standings.standings(league, season=season, as_of=as_of, project=context.obj)
    heading = f"{frame.attrs['league']} {frame.attrs['season']}"
    say(f"{heading}{f', as of {as_of}' if as_of else ''}. {rules_remark(frame.attrs['rules'])}")
    if not frame.attrs["whole"]:
        say("The source's log of this season stops short, so the table is not final.")
    if output == "table":
        if frame["conference"].notna().any():
            frame = frame.sort_values(["conference", "seed"])
        frame = frame.dropna(axis="columns", how="all")
        if "playoffs" in frame:
            frame["playoffs"] = frame["playoffs"].map({True: "yes", False: None})
        needless = [column for column in ("ties", "scored", "allowed") if not frame[column].any()]
        needless += ["win_pct"] * ("points" in frame)
        frame = frame.drop(columns=needless + ["name"] * frame["name"].equals(frame["team"]))
    print_rows(list(frame.columns), frame.astype(object).itertuples(index=False), output)


def rules_remark(rules: str) -> str:
    if rules == "plain":
        return "No rules cover this season, so places go by win percentage, and then by lots."
    return "By the league's own rules." if rules == "own" else f"By the rules {rules}."
