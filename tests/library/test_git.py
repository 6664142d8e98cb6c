"""`danbi merge` as the manual sets it up, in a real repository."""

import subprocess

BASE = 'format = 2\n\n[[kernel]]\nname = "count"\nuse = "flow.ramp"\ntype = "i32"\n'


def tap(name):
    kernel = f'\n[[kernel]]\nname = "{name}"\nuse = "flow.discard"\ntype = "i32"\n'
    return BASE + kernel + f'\n[[queue]]\nfrom = "count.out"\nto = "{name}.in"\n'


def merged(danbi, folder, ours, theirs):
    def git(*words, check=True):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        alone = {"PATH": "/usr/bin:/bin", "HOME": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}
        return subprocess.run(
            ["git", *identity, *words], cwd=folder, env=alone, check=check, capture_output=True, text=True
        )

    def commit(text):
        (folder / "g.danbi").write_text(text)
        git("add", ".")
        git("commit", "-m", "Change")

    git("init", "-b", "main")
    (folder / ".gitattributes").write_text("*.danbi merge=danbi\n")
    git("config", "merge.danbi.driver", f"'{danbi.program}' merge %O %A %B")
    commit(BASE)
    git("checkout", "-b", "other")
    commit(theirs)
    git("checkout", "main")
    commit(ours)
    return git("merge", "other", "-m", "Merge", check=False), (folder / "g.danbi").read_text()


def test_two_kernels_added_at_one_place_merge(danbi, tmp_path):
    result, text = merged(danbi, tmp_path, tap("left"), tap("right"))
    assert result.returncode == 0, result.stderr
    assert 'to = "left.in"' in text and 'to = "right.in"' in text
    danbi.succeed([danbi.program, "check", str(tmp_path / "g.danbi")])


def test_a_true_conflict_is_named_and_marked(danbi, tmp_path):
    result, text = merged(danbi, tmp_path, BASE.replace("i32", "f32"), BASE.replace("i32", "u8"))
    assert result.returncode == 1
    assert "The branches disagree on kernel 'count': type" in result.stderr
    assert '<<<<<<< ours\ntype = "f32"\n=======\ntype = "u8"\n>>>>>>> theirs' in text
