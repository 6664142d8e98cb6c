"""An installation and the Debian package, used from a place that is not the one they were made for."""

import re
import shutil
import tomllib
import xml.etree.ElementTree as ET

import pytest
from harness import BUILD, ROOT, output_of


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    # Naming the component keeps the install_manifest.txt of a real installation.
    output_of(
        "cmake", "--install", BUILD, "--prefix", folder / "first", "--component", "Unspecified", umask=0o022
    )
    return (folder / "first").rename(folder / "moved 비")


@pytest.fixture
def installed(danbi, prefix):
    danbi.program = prefix / "bin/danbi"
    return danbi


def test_everyone_can_read_it_and_no_link_leads_out(prefix):
    for path in prefix.rglob("*"):
        wanted = 0o005 if path.is_dir() or path.parent.name == "bin" else 0o004
        assert not path.is_symlink() and path.stat().st_mode & 0o007 == wanted, path


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="only git tells sources from what lies around")
@pytest.mark.parametrize(
    ("source", "name"), [("runtime", "runtime"), ("plugins", "packs"), ("graphs/examples", "examples")]
)
def test_no_source_is_left_out(prefix, source, name):
    tracked = output_of("git", "ls-files", cwd=ROOT / source).splitlines()
    assert tracked
    assert [file for file in tracked if not (prefix / "share/danbi" / name / file).is_file()] == []


def test_it_runs_and_exports_an_example_from_its_own_files(installed, prefix):
    compiler = installed.folder / "cc"
    compiler.write_text('#!/bin/sh\necho "$@" >>"$0.log"\nexec cc "$@"\n')
    compiler.chmod(0o755)
    installed.environment |= {"CC": str(compiler), "XDG_CACHE_HOME": str(installed.folder / "cache")}
    before = set(prefix.rglob("*"))
    graph = installed.graph_file(prefix / "share/danbi/examples/wordcount/wordcount.danbi")
    words = graph.run(stdin=b"to be or not to be", input="-", output="-")
    assert words.split()[:4] == [b"2", b"be", b"2", b"to"]
    log = (installed.folder / "cc.log").read_text()
    assert f"{prefix}/lib/libdanbi_runtime.a" in log
    assert not [word for word in log.split() if word.removeprefix("-I").startswith((f"{ROOT}/", f"{BUILD}/"))]

    del installed.environment["CC"]
    assert graph.exported().run(stdin=b"to be or not to be", input="-", output="-") == words
    assert set(prefix.rglob("*")) == before


def test_it_compiles_a_sanitized_runtime_once_from_its_own_sources(installed, prefix):
    assert {path.name for path in prefix.glob("lib/*.a")} <= {"libdanbi_runtime.a", "libdanbi_runtime_mpi.a"}
    installed.environment["XDG_CACHE_HOME"] = str(installed.folder / "cache")
    for name in ("racy", "calm"):
        (installed.folder / f"{name}.c").write_text(
            f'#include "{name}.gen.h"\n#include <pthread.h>\nstatic volatile int shared;\n'
            "static void *bump(void *unused) { ++shared; return unused; }\n"
            f"danbi_status {name}_fire(const {name}_kernel *k) {{ pthread_t thread;\n"
            f"pthread_create(&thread, NULL, bump, NULL); {'bump(NULL);' if name == 'racy' else ''}\n"
            "pthread_join(thread, NULL); return DANBI_DONE; }\n"
        )
    racy, calm = (installed.graph(f'[[kernel]]\nname = "{name}"\n', name) for name in ("racy", "calm"))
    compiler = installed.folder / "cc"
    installed.environment["CC"] = str(compiler)

    compiler.write_text('#!/bin/sh\ncase " $* " in *" c++ "*) exit 1 ;; esac\nexec cc "$@"\n')
    compiler.chmod(0o755)
    refused = calm.attempt("--sanitize", "thread")
    assert refused.returncode == 3 and "g++, libboost-context-dev and libhwloc-dev" in refused.stderr

    compiler.write_text('#!/bin/sh\nexec cc "$@" -Og -g0\n')  # These flags only save time.
    first = calm.attempt("--sanitize", "thread")
    assert first.returncode == 0 and "Compiling the runtime" in first.stderr, first.stderr
    second = racy.attempt("--sanitize", "thread")
    assert second.returncode == 1 and "data race" in second.stderr, second.stderr
    assert "Compiling the runtime" not in second.stderr


@pytest.mark.parametrize(
    ("components", "target", "module", "flags"),
    [("", "runtime", "danbi", []), ("mpi", "runtime_mpi", "danbi-mpi", ["--ranks", 2])],
)
def test_other_projects_link_the_runtime(installed, prefix, components, target, module, flags):
    if not (BUILD / f"lib/libdanbi_{target}.a").exists():
        pytest.skip("built without MPI")
    (installed.folder / "greet.c").write_text(
        '#include "greet.gen.h"\n#include <stdio.h>\n'
        'danbi_status greet_fire(const greet_kernel *k) { (void)k; puts("hello"); return DANBI_DONE; }\n'
    )
    installed.graph('[[kernel]]\nname = "greet"\n')
    installed.succeed([installed.program, "export", "graph.danbi", "out"])
    sources = "out/generated/main.c out/generated/wiring.c out/kernels/greet.c"
    (installed.folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.25)\nproject(User C)\nfind_package(Danbi 0.1 REQUIRED {components})\n"
        f"add_executable(greet {sources})\ntarget_include_directories(greet PRIVATE out/generated)\n"
        f"target_link_libraries(greet PRIVATE Danbi::{target})\n"
    )
    installed.succeed(["cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}"])
    installed.succeed(["cmake", "--build", "build"])
    assert installed.succeed(["build/greet", *flags]) == b"hello\n"

    (installed.folder / "prefix").symlink_to(prefix)  # a shell splits what pkg-config prints at blanks
    installed.environment["PKG_CONFIG_PATH"] = "prefix/lib/pkgconfig"
    installed.succeed(
        ["sh", "-c", f"cc -Iout/generated {sources} $(pkg-config --cflags --libs {module}) -o greet"]
    )
    assert installed.succeed(["./greet", *flags]) == b"hello\n"


def flags_in_help(*command):
    return set(re.findall(r"^ +(?:-\w, *)?(--[\w-]+)", output_of(*command, "--help"), re.MULTILINE))


def subcommands(prefix):
    listing = re.split("subcommands:", output_of(prefix / "bin/danbi", "--help"), flags=re.IGNORECASE)[1]
    return re.findall(r"^  (\w+)", listing, re.MULTILINE)


def completions(prefix, line, folder=None):
    """What bash offers at the end of `line`."""
    words = line.split(" ")
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); read -r _ _ name _ < <(complete -p "$1")
        "$name" "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    file = prefix / "share/bash-completion/completions" / words[0]
    return set(output_of("bash", "-c", script, file, *words, cwd=folder).split())


def test_the_man_page_and_the_completions_follow_the_help(prefix):
    page = (prefix / "share/man/man1/danbi.1").read_text().replace("\\-", "-").replace("\\&", "")
    sections = {text.split()[0]: text for text in page.split("\n.SH EXIT")[0].split("\n.SS danbi ")[1:]}
    zsh = (prefix / "share/zsh/site-functions/_danbi").read_text()
    fish = (prefix / "share/fish/vendor_completions.d/danbi.fish").read_text()
    commands = subcommands(prefix)
    assert {"run", "export"} <= set(commands) == set(sections) == completions(prefix, "danbi ")
    for command in commands:
        flags = flags_in_help(prefix / "bin/danbi", command)
        assert completions(prefix, f"danbi {command} --") == flags
        assert {"--help", *re.findall(r"\.TP\n\\fB(?:-\w, )?(--[\w-]+)", sections[command])} == flags
        assert set(re.findall(r"'\*(--[\w-]+)", zsh.split(f"    {command})\n")[1].split(";;")[0])) == flags
        assert {f"--{name}" for name in re.findall(rf"from {command}'(?: -s \w)? -l (\S+)", fish)} == flags


def test_bash_completes_values(prefix, tmp_path):
    for name in ("one.danbi", "one.c"):
        (tmp_path / name).touch()
    assert completions(prefix, "danbi run --workers 2 --param n = 3 o", tmp_path) == {"one.danbi"}
    assert completions(prefix, "danbi fmt one.danbi o", tmp_path) == {"one.danbi"}
    assert completions(prefix, "danbi run one.danbi o", tmp_path) == set()
    assert completions(prefix, "danbi run --workers ", tmp_path) == set()
    assert completions(prefix, "danbi run --sanitize ") == {"address", "thread"}
    assert completions(prefix, "danbi runs p") == {"pin"}


@pytest.mark.skipif(not (BUILD / "bin/danbi-studio").exists(), reason="built without the editor")
def test_the_desktop_knows_the_editor(installed, prefix):
    lines = (prefix / "share/applications/danbi-studio.desktop").read_text().splitlines()[1:]
    entry = dict(line.split("=", 1) for line in lines)
    studio = prefix / "bin" / entry["Exec"].split()[0]
    assert completions(prefix, "danbi-studio --") == flags_in_help(studio)
    assert (prefix / f"share/icons/hicolor/scalable/apps/{entry['Icon']}.svg").is_file()
    assert (
        entry["MimeType"]
        == ET.parse(prefix / "share/mime/packages/danbi-studio.xml").getroot()[0].get("type") + ";"
    )
    installed.succeed(
        [installed.program, "draw", prefix / "share/danbi/examples/gzip/gzip.danbi", "-o", "gzip.svg"]
    )
    assert "deflate" in (installed.folder / "gzip.svg").read_text()


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="not Debian")
def test_the_package_depends_on_what_kernels_need(tmp_path):
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path, umask=0o077)
    (package,) = tmp_path.glob("*.deb")
    depends = {each.split()[0] for each in output_of("dpkg-deb", "--field", package, "Depends").split(",")}
    manifests = [tomllib.loads(path.read_text()) for path in ROOT.glob("plugins/*/pack.toml")]
    libraries = {
        name for pack in manifests for kernel in pack["kernel"] for name in kernel.get("libraries", [])
    }
    assert "zlib" in libraries
    for library in {"hwloc", *libraries}:
        owner = output_of("dpkg-query", "--search", f"*/pkgconfig/{library}.pc").split(":")[0]
        assert owner in depends
    assert {"g++", "libc6"} <= depends
    assert not any("mpi" in name for name in depends)
    contents = output_of("dpkg-deb", "--contents", package)
    assert "./usr/share/man/man1/danbi.1.gz" in contents
    assert {line.split()[0] for line in contents.splitlines()} == {"drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--"}
