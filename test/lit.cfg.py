"""What a test may use.

%root, %build     the checkout and its build folder; build/bin and LLVM's tools are on PATH
%python           the Python that LLDB embeds
%assemble         makes a device ELF of real instruction words; see Inputs/assemble.py
%debug            msdebug, running the commands in the test itself, past any that fail
%terminal         plays a script in a terminal; see Inputs/terminal.py
%samples          the real kernels (REQUIRES: samples), from $MSDEBUG_SAMPLES
%shared           the folder with the real logs (REQUIRES: shared), ../shared
"""

import os
import sys
from pathlib import Path

import lit.formats

config = globals()["config"]
here = Path(__file__).parent
build = Path(config.build_root)

config.name = "msdebug"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "test")

config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), config.llvm_bin, os.environ["PATH"]])
config.environment["HOME"] = str(build / "test")  # No init files or history of the user's.
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["MSDEBUG_SOURCE"] = str(here.parent)
config.environment["MSDEBUG_BUILD"] = str(build)

samples = os.environ.get("MSDEBUG_SAMPLES")
if samples:
    config.available_features.add("samples")
    config.environment["MSDEBUG_SAMPLES"] = samples = os.path.abspath(samples)
    config.available_features.update(
        f"samples-{name}" for name in ("more", "traces") if Path(samples, name).is_dir())
shared = here.parent.parent / "shared"
if (shared / "logs").is_dir():
    config.available_features.add("shared")

if os.geteuid() == 0:
    config.available_features.add("root")  # Only root can play another user.

if (build / "test" / "clients" / "stamp").is_file():
    config.available_features.add("npm-clients")  # `build.py local test` installs nothing.

# lit expands these in order, and before its own %s and %p.
config.substitutions += [
    ("%root", str(here.parent)),
    ("%build", str(build)),
    ("%python", sys.executable),
    ("%assemble", f"{sys.executable} {here}/Inputs/assemble.py"),
    ("%debug", "msdebug -b -O 'settings set interpreter.echo-comment-commands false' "
     "-O 'settings set stop-line-count-before 0' -O 'settings set stop-line-count-after 0' "
     "-o 'command source -e false -c false %s'"),
    ("%terminal", f"{sys.executable} {here}/Inputs/terminal.py"),
    ("%samples", samples or ""),
    ("%shared", str(shared)),
]
