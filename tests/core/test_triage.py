from itertools import repeat

import pytest

from core import InputError, Label
from core.errors import StorageError
from core.triage import Triage


def test_labels_follow_their_comments_through_a_changed_file(tmp_path):
    source = tmp_path / "comments.txt"
    work = Triage(["alpha", "same", "same", "gone"], tmp_path, source)
    for position, label in enumerate(Label):
        work.label(position, label)
    changed = Triage(["new", "same", "alpha", "same"], tmp_path, source)
    assert changed.labels == [None, Label.NEUTRAL, Label.POSITIVE, Label.NEGATIVE]
    [saved] = tmp_path.glob("*.json")
    assert "alpha" not in saved.read_text()


def test_a_paste_resumes_only_for_the_same_paste(tmp_path):
    Triage(["a", "b"], tmp_path).label(0, Label.SKIP)
    assert Triage(["a", "b"], tmp_path).labels == [Label.SKIP, None]
    assert Triage(["a", "c"], tmp_path).labels == [None, None]


def test_two_windows_do_not_lose_each_others_labels(tmp_path):
    first, second = Triage(["a", "b"], tmp_path), Triage(["a", "b"], tmp_path)
    first.label(0, Label.SKIP)
    second.label(1, Label.POSITIVE)
    assert Triage(["a", "b"], tmp_path).labels == [Label.SKIP, Label.POSITIVE]


def test_500_are_taken_and_more_are_refused_without_reading_on(tmp_path):
    assert len(Triage(repeat("x", 500), tmp_path).comments) == 500
    with pytest.raises(InputError, match="more than 500"):
        Triage(repeat("x"), tmp_path)


def test_progress_from_a_newer_release_is_left_alone(tmp_path):
    Triage(["a"], tmp_path).label(0, Label.SKIP)
    [saved] = tmp_path.glob("*.json")
    saved.write_text('{"format": 2}')
    with pytest.raises(StorageError, match="newer release"):
        Triage(["a"], tmp_path)
    assert saved.read_text() == '{"format": 2}'


def test_comments_added_anywhere_in_the_file_never_shrink_its_sample(tmp_path):
    old, new = ([f"{age} {n}" for n in range(50)] for age in ("old", "new"))
    work = Triage(old, tmp_path, "a.txt", sample=30)
    for position in range(25):
        work.label(position, Label.POSITIVE)
    work = Triage([*new[:9], *old], tmp_path, "a.txt")
    assert (work.tally.sample.size, work.tally.sample.total) == (25, 50)
    assert work.newer() == set(range(9))
    assert all(bool(label) == is_sampled for label, is_sampled in work.as_given())
    while work.tally.sample.newer:
        position = work.next_unlabelled()
        assert work.comments[position].startswith("new")
        work.label(position, Label.NEGATIVE)
    assert work.tally.sample.counts == work.tally.counts and work.tally.sample.total == 59
