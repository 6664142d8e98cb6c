"""pkg-config is asked for a graph's libraries once, and again when they change."""

import shutil


def test_pkg_config_is_asked_again_only_after_a_change(danbi):
    folder, log = danbi.folder / "pc", danbi.folder / "bin/pkg-config.log"
    folder.mkdir()
    log.parent.mkdir()
    tool = log.with_suffix("")
    tool.write_text(f"""#!/bin/sh
        echo "$1" >>"$0.log"
        [ "$1" != --variable=pc_path ] || exec echo "{folder}"
        PKG_CONFIG_LIBDIR="{folder}" exec {shutil.which("pkg-config")} "$@"
        """)
    tool.chmod(0o755)
    danbi.environment = {name: value for name, value in danbi.environment.items() if "PKG_CONFIG" not in name}
    danbi.environment["PATH"] = f"{tool.parent}:{danbi.environment['PATH']}"
    (danbi.folder / "say.c").write_text(
        '#include "say.gen.h"\n#include <stdio.h>\n'
        'danbi_status say_fire(const say_kernel *k) { printf("%d", WORD); return DANBI_DONE; }\n'
    )
    graph = danbi.graph('libraries = ["word"]\n[[kernel]]\nname = "say"\n')

    for word in "1", "2":
        (folder / "word.pc").write_text(f"Name: w\nDescription: w\nVersion: 1\nCflags: -DWORD={word}\n")
        assert graph.run() == word.encode()
        asked = log.read_text()
        assert graph.run() == word.encode()
        assert log.read_text() == asked
    (folder / "word.pc").unlink()
    assert "is not installed" in graph.attempt().stderr
