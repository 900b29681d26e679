import pytest

from tagsmith.formats.names import read_names


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "La Paz\nWashington, D.C.\n"),
        ("a.tsv", "La Paz\tname\nWashington, D.C.\tname\n"),
        ("a.csv", 'La Paz\n"Washington, D.C."\n'),
        ("a.csv", "La Paz;BO\nWashington, D.C.;US\n"),
        ("a.csv", "La Paz\tBO\nWashington, D.C.\tUS\n"),
        ("a.csv", 'Capitals,\ncountry,Name\nBO,La Paz\nXX,\nUS,"Washington, D.C."\n'),
    ],
)
def test_names_as_people_save_them(file, name, content):
    assert read_names(file(content, name)) == ["La Paz", "Washington, D.C."]


def test_a_heading_amid_a_plain_list_is_a_name(file):
    assert read_names(file("La Paz\nEntity\nSan José\n", "a.csv")) == [
        "La Paz",
        "Entity",
        "San José",
    ]
