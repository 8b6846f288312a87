"""What earlier formats of the warehouse lack.

Format 1 did not record which columns are ours. Publishing adds each later table and column.
"""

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
