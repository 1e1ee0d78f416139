"""Open JupyterLab at one cell, with terminals in which `lib267` and `pytest` are this Python's."""

import os
import shlex
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lib267.commands import OWN_PATH

SCRIPTS = sysconfig.get_path("scripts")
# zsh has no option for an extra start-up file, so it is led to this one and then led back.
ZSHENV = """{restore}
[[ -f ${{ZDOTDIR:-$HOME}}/.zshenv ]] && source ${{ZDOTDIR:-$HOME}}/.zshenv
_lib267_path() {{ {prepend}; precmd_functions=(${{precmd_functions:#_lib267_path}}); }}
precmd_functions+=(_lib267_path)
"""


def enter(home: Path) -> None:
    """Set this process up for what JupyterLab starts, which inherits its folder and PATH."""
    os.chdir(home)
    path = os.environ.get("PATH", os.defpath)
    os.environ.setdefault(OWN_PATH, path)
    os.environ["PATH"] = SCRIPTS + os.pathsep + path


def shell_command(scratch: Path) -> list[str]:
    """The user's shell, putting our scripts first after its start-up files have had their say.

    It is not a login shell, as that would replace the PATH that it inherits.
    """
    shell = os.environ.get("SHELL") or ("powershell.exe" if sys.platform == "win32" else "sh")
    scripts = shlex.quote(SCRIPTS)
    prepend = f'export PATH={scripts}:"$PATH"'
    match Path(shell).stem.lower():
        case "powershell" | "pwsh":
            literal = (SCRIPTS + os.pathsep).replace("'", "''")
            return [shell, "-NoExit", "-Command", f"$env:PATH = '{literal}' + $env:PATH"]
        case _ if sys.platform == "win32":  # Git Bash spells paths in its own way
            return [shell]
        case "bash":
            start_up = f"[ -f ~/.bashrc ] && . ~/.bashrc\n{prepend}\n"
            (scratch / "bashrc").write_bytes(os.fsencode(start_up))
            return [shell, "--rcfile", str(scratch / "bashrc")]
        case "zsh":
            own = os.environ.get("ZDOTDIR")
            restore = f"ZDOTDIR={shlex.quote(own)}" if own else "unset ZDOTDIR"
            start_up = ZSHENV.format(restore=restore, prepend=prepend)
            (scratch / ".zshenv").write_bytes(os.fsencode(start_up))
            return ["env", f"ZDOTDIR={scratch}", shell]
        case "fish":
            return [shell, "--init-command", f"set --export PATH {scripts} $PATH"]
    return [shell]


def launch(home: Path, path: Path, cell_id: str | None) -> None:
    from jupyterlab.labapp import LabApp

    route = f"continue/{cell_id}" if cell_id else "lab/tree"
    place = quote(f"/{route}/{path.relative_to(home).as_posix()}")
    # Containers often have no other user, and Jupyter refuses root unless told.
    as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(prefix="lib267-", ignore_cleanup_errors=True) as scratch:
        LabApp.launch_instance(
            [
                f"--ServerApp.root_dir={home}",
                f"--LabApp.default_url={place}",
                f"--ServerApp.jpserver_extensions={ {__name__: True}!r}",
                f"--ServerApp.terminado_settings={ {'shell_command': shell_command(Path(scratch))}!r}",
                *as_root,
            ]
        )


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    """Jupyter prints its address with the token last, so the cell's `#` is added by a redirect."""
    from tornado.web import RequestHandler

    class Continue(RequestHandler):
        def get(self, cell_id: str, path: str) -> None:
            place = f"{quote(path)}?{self.request.query}#cell-id={quote(cell_id)}"
            self.redirect(f"{server.base_url}lab/tree/{place}")

    server.web_app.add_handlers(".*$", [(f"{server.base_url}continue/([^/]+)/(.+)", Continue)])
