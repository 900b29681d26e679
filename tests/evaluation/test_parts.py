from tagsmith.core.comparison import Comparison
from tagsmith.core.metrics import Counts
from tagsmith.evaluation.parts import score_parts


def parts(gold, predicted, column):
    return score_parts(Comparison([gold.split()], [predicted.split()]), column)


GOLD = "NOUN|Case=Nom|Number=Sing VERB|Number=Plur ADV|_"
PREDICTED = "NOUN|Case=Gen|Number=Sing NOUN|Number=Plur ADV|Case=Nom"


def test_each_column_and_feature_is_scored():
    by_column, by_feature = parts(GOLD, PREDICTED, "upos+feats")
    assert by_column == {"upos": (2, 3), "feats": (1, 3)}
    assert by_feature == {"Number": Counts(2, 2, 2), "Case": Counts(0, 1, 2)}


def test_a_joined_tag_may_arrive_as_one_string():
    by_column, by_feature = parts(GOLD, PREDICTED.replace("ADV|Case=Nom", "ADV"), "1")
    assert by_column == {"part 1": (2, 3), "part 2": (2, 3)}
    assert by_feature["Case"] == Counts(0, 1, 1)


def test_the_feature_column_may_come_first():
    by_column, _ = parts("A=1|B=2|NOUN _|ADV", "A=1|NOUN A=1|B=2|ADV", "feats+upos")
    assert by_column == {"feats": (0, 2), "upos": (2, 2)}


def test_a_column_may_itself_hold_bars():
    by_column, by_feature = parts("N|soort|mv|Case=Nom", "N|soort|ev|Case=Nom", "xpos+feats")
    assert by_column == {"xpos": (0, 1), "feats": (1, 1)}
    assert by_feature == {"Case": Counts(1, 1, 1)}


def test_features_alone_have_no_columns():
    assert parts("Case=Nom _", "Case=Nom _", "feats") == ({}, {"Case": Counts(1, 1, 1)})


def test_dotted_values_are_features():
    _, by_feature = parts("N|Nom.Sg", "N|Gen..Sg", "1+2")
    assert by_feature == {"Sg": Counts(1, 1, 1), "Nom": Counts(0, 1, 0), "Gen": Counts(0, 0, 1)}


def test_simple_tags_have_no_parts():
    assert parts("NN . | =", "NN , | =", "xpos") == ({}, {})
