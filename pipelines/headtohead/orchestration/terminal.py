"""`headtohead run`: a run of the job for each league that needs one.

Dagster takes a second to import, so it is left alone until there is something to run.
"""

from headtohead.errors import HeadToHeadError
from headtohead.orchestration.outcome import RunOptions, RunSummary
from headtohead.settings.project import Project
from headtohead.warehouse import staleness


def run_leagues(project: Project, request: RunOptions) -> RunSummary:
    project = Project(project.folder)  # with the settings as they are now
    names = list(dict.fromkeys(map(project.league_name, request.leagues or project.leagues)))
    if not names:
        raise HeadToHeadError(f"{project.settings_file} has no [leagues.NAME] table yet.")
    published = staleness.published_leagues(project)
    current = [] if request.force else staleness.up_to_date(project, names, published)
    # Only a run of the whole project drops the leagues that have left the settings.
    drop_removed = not request.leagues and bool(published.keys() - project.leagues.keys())
    wanted = [name for name in names if name not in current]
    if not wanted and (drop_removed or not staleness.own_sql_is_current(project)):
        wanted = names[:1]  # any league's run ends with both

    outcome = RunSummary(unchanged=[name for name in names if name not in wanted])
    for name in outcome.unchanged:
        outcome.warnings += [f"{name}: {line}" for line in published[name].warnings]
    if wanted:
        from headtohead.orchestration.in_process import execute

        execute(project, request, wanted, outcome)
        staleness.note_own_sql(project, is_current=not outcome.exit_code)
    return outcome
