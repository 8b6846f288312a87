"""Format 1 of the warehouse, and how it is read until a run publishes it as format 2."""

from duckdb import DuckDBPyConnection

# Format 1 did not record which columns are ours.
FORMAT_1_COLUMNS = {
    "core.games": """league season game_id date stage home away home_score away_score
        outcome neutral neutral_reason source_file known_on swapped site_rule sides judge
        notes market_home_win details""",
    "core.matchups": "league season stage home away neutral home_wins away_wins ties",
    "core.set_aside": "league source_file source_line reason season",
    "core.teams": "league season team franchise name color listed_as",
    "marts.backtests": "league season model baseline games log_loss brier accuracy",
    "marts.bracket_draws": """league season model bracket draw round_number round slot game
        higher_seed lower_seed host winner loser series_winner""",
    "marts.bracket_odds": """league season model bracket seed team name round_number round
        chance""",
    "marts.calibration": "league model baseline bin_low bin_high games forecast observed",
    "marts.coefficients": "league season model term estimate se",
    "marts.fits": """league season model method games teams components home_effect
        home_effect_se ability_sd tie_parameter deviance null_deviance aic ability_sd_low
        ability_sd_high reliability se_error converged bayesian one_scale tie_rule note
        stages""",
    "marts.gap_uncertainty": "league season model team position neutral_sd home_sd",
    "marts.head_to_head": "league season model team opponent p_home p_away p_neutral",
    "marts.judges": "league season model judge games agreement expected_agreement infit",
    "marts.predictions": """league season model game_id date home away neutral p_home p_tie
        p_away""",
    "marts.rankings": """league season model component rank team name ability se ability_low
        ability_high quasi_se rank_low rank_high elo wins losses ties p_best home_effect
        cluster""",
    "marts.rating_history": """league season model date team name ability se ability_low
        ability_high""",
    "marts.residuals": """league season model home away neutral games wins expected_wins
        residual surprise_rank""",
    "marts.season_odds": """league season model team name wins losses ties remaining
        expected_wins wins_low wins_high p_first expected_place place_chances""",
    "marts.win_pct_comparison": """league season model team name wins losses ties win_pct
        win_pct_rank ability rank balanced_win_pct schedule_strength component""",
    "meta.fits": "league season model fingerprint run_id refreshed_at",
    "meta.format": "version",
    "meta.leagues": "league source credit seasons warnings run_id refreshed_at fingerprint",
    "meta.posteriors": "league season model fingerprint teams means covariances",
    "meta.runs": "run_id league started_at finished_at status message",
    "meta.seasons": "league season games played fingerprint",
    "meta.sources": "league source_file url bytes sha256 run_id refreshed_at",
    "meta.tables": "table_name checksum",
}

# The columns that format 2 adds, as name:type. The type is double where none is given.
ADDED_SINCE = {
    "core.games": """prompt:text overtime:text home_share margin market_tie market_margin
        home_partner:text away_partner:text""",
    "core.matchups": "home_partner:text away_partner:text",
    "core.placings": """league:text season:int contest_id:text contest:text date:date stage:text
        team:text place:int entrants:int judge:text source_file:text source_line:int""",
    "marts.backtests": "all_games:int rps margin_error",
    "marts.bracket_odds": "host:text higher_seed_hosts:bool best_of:int pattern:text",
    "marts.fits": """log_likelihood split_half engine:text errors:text errors_note:text
        misfit:text""",
    "marts.judges": "outfit",
    "marts.leverage": """league:text season:int model:text team:text name:text game_id:text
        date:date home:text away:text goal:text chance if_home_wins if_away_wins swing
        swing_se""",
    "marts.odds_history": """league:text season:int model:text as_of:date team:text
        name:text wins:int losses:int ties:int overtime_losses:int points remaining:int
        expected_wins wins_low:int wins_high:int expected_points p_playoffs p_division p_bye
        p_final p_champion p_first expected_place place_chances:double[] goal:text draws:int""",
    "marts.players": """league:text season:int model:text role:text player:text name:text
        team:text starts:int start_chance effect se effect_low effect_high""",
    "marts.predictions": """expected_margin margin_low margin_high home_partner:text
        away_partner:text""",
    "marts.rankings": "contests:int firsts:int infit outfit",
    "marts.rating_history": "day_change",
    "marts.season_odds": """overtime_losses:int points expected_points p_playoffs p_division
        p_bye p_final p_champion goal:text draws:int""",
    "marts.standings": """league:text season:int rules:text team:text name:text
        conference:text division:text games:int wins:int losses:int ties:int
        overtime_losses:int points win_pct scored allowed place:int division_rank:int
        seed:int wild_card_rank:int playoffs:bool zones:text decided_by:text draft_rank:int""",
    "meta.checkpoints": """league:text season:int model:text blocks:int settled:bool
        digest:text code:text state:blob""",
    "meta.seasons": "partial:bool",
    "meta.tables": "columns:text made_by:text",
}

# Those that follow from the old columns. The others are NULL until the league is refreshed.
DERIVED = {("core.games", "margin"): "home_score - away_score"}


def show_as_format_2(connection: DuckDBPyConnection, stored: str) -> None:
    """Make views in the current database that give the stored tables today's columns."""
    for table in FORMAT_1_COLUMNS | ADDED_SINCE:
        added = []
        for column in ADDED_SINCE.get(table, "").split():
            name, _, kind = column.partition(":")
            added.append(f'({DERIVED.get((table, name), "null")})::{kind or "double"} as "{name}"')
        rows = f"select {', '.join(added)} where false"
        if table in FORMAT_1_COLUMNS:
            old = (f'"{name}"' for name in FORMAT_1_COLUMNS[table].split())
            rows = f"select {', '.join([*old, *added])} from {stored}.{table}"
        connection.execute(f"create schema if not exists {table.partition('.')[0]}")
        connection.execute(f"create view {table} as {rows}")


def derive_new_columns(connection: DuckDBPyConnection) -> None:
    for (table, column), value in DERIVED.items():
        connection.execute(f"update {table} set {column} = {value} where {column} is null")
