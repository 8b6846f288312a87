import unicodedata


def test_words_for_missing_and_padded_numbers_are_names(told):
    assert told("winner,loser / NA,None / 007,7 / null,nan") == "NA>None 007>7 null>nan"


def test_spellings_of_one_name_take_the_commonest(games):
    decomposed = unicodedata.normalize("NFD", "São Paulo")
    spellings = ["SÃO PAULO", "São Paulo", decomposed, " são\u00a0 paulo\u200b", "Ｓão Paulo"]
    read = games("winner,loser / " + " / ".join(f"{name},Q" for name in spellings))
    assert read.sides.teams.tolist() == ["Q", "São Paulo"]


def test_ids_keep_namesakes_apart_and_a_renamed_player_whole(told):
    content = "winner_id,winner_name,loser_id,loser_name / 1,Lee,2,Lee / 3,Old,1,Lee / 3,New,2,Lee"
    assert told(content) == "Lee (1)>Lee (2) New>Lee (1) New>Lee (2)"


def test_a_winner_may_be_given_by_id(told):
    assert told("home_id,home_name,away_id,away_name,winner_id / 7,P,8,Q,8") == "@P<Q"


def test_codes_and_names_that_meet_are_not_merged(told):
    assert told("winner,loser / aB3x,Q / Ab3X,Q / x²,Q / x2,Q") == "aB3x>Q Ab3X>Q x²>Q x2>Q"
    assert told("winner,loser / Lee,LEE / Lee,q / Q,Lee / Q,LEE") == "Lee>LEE Lee>Q Q>Lee Q>LEE"
    assert told("a,b,winner / aB3x,Ab3X,Ab3X") == "aB3x<Ab3X"


def test_exact_names_merge_nothing(told):
    assert told("winner,loser / ab,Q / AB,Q", names="exact") == "ab>Q AB>Q"
