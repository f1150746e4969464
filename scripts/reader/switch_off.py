"""Switches off each condition in the reader in turn, and lists those that no test misses.

    python -m scripts.reader.switch_off [FILE ...]

A condition is the test of an `if`, the filter of a comprehension, or one side of an `and` or an
`or`. Each is tried only against the tests in which it made a difference. It exits with 1 if one
can be switched off with tests/reader still passing: then it needs a test, or it can go.
"""

import ast
import pickle
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from unittest.mock import patch

import pytest
from _pytest.runner import runtestprotocol

ROOT = Path(__file__).parents[2]
READER = ROOT / "pbmbot/games/communal/reader"
LEARNT = {"features.py", "network.py"}
"""These hold no rules: the weights were fitted to what they give."""
SLOW = 0.5
"""Seconds. A test that takes longer is of many mails together, and is not counted."""


class Switches:
    def __init__(self, files: set[str]) -> None:
        self.files = files
        self.names: list[str] = []
        self.off: int | None = None
        self.mattered: set[int] = set()
        self.unmissed = 0

    def __call__(self, number: int, value: object, when_off: bool) -> object:
        if bool(value) != when_off:
            self.mattered.add(number)
            if number == self.off:
                return when_off
        return value

    def compiled(self, path: Path) -> CodeType:
        """The module, with each condition passed through this object."""
        tree = ast.parse(path.read_text(encoding="utf-8"))

        def switched(node: ast.expr, when_off: bool) -> ast.expr:
            if isinstance(node, ast.BoolOp | ast.Constant) or ast.unparse(node) == "TYPE_CHECKING":
                return node
            self.names.append(f"{path.name}:{node.lineno}: {ast.unparse(node)}")
            given = [ast.Constant(len(self.names) - 1), node, ast.Constant(when_off)]
            return ast.Call(ast.Name("_switch", ast.Load()), given, [])

        for node in list(ast.walk(tree)):
            if isinstance(node, ast.BoolOp):
                node.values = [switched(one, isinstance(node.op, ast.And)) for one in node.values]
            elif isinstance(node, ast.If | ast.IfExp):
                node.test = switched(node.test, False)
            elif isinstance(node, ast.comprehension):
                node.ifs = [switched(one, True) for one in node.ifs]
        return compile(ast.fix_missing_locations(tree), path, "exec")

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        def passes(test: pytest.Item) -> bool:
            return not any(report.failed for report in runtestprotocol(test, log=False))

        from pbmbot.games.communal.reader import network  # Not before the switches are in.

        network._view = remembering(network._view)
        tests, seconds = defaultdict(list), {}
        for test in session.items:
            self.mattered, start = set(), time.process_time()
            if not passes(test):
                pytest.exit(f"{test.nodeid} fails with nothing switched off", 2)
            seconds[test] = time.process_time() - start
            for number in self.mattered if seconds[test] < SLOW else ():
                tests[number].append(test)
        for number, name in enumerate(self.names):
            self.off = number
            if all(map(passes, sorted(tests[number], key=seconds.__getitem__))):
                self.unmissed += 1
                print(name, flush=True)
        return True


def remembering(view: Callable[..., object]) -> Callable[..., object]:
    """The networks take most of the time, and few switches change what they are told."""
    known = {}

    def remembered(weights: object, traits: object, seen: object) -> object:
        key = pickle.dumps((traits, seen.ties, seen.echoes, seen.words, seen.ranks))
        if key not in known:
            known[key] = view(weights, traits, seen)
        return known[key]

    return remembered


def main() -> int:
    switches = Switches({*sys.argv[1:]} or {path.name for path in READER.glob("*.py")} - LEARNT)
    usual = SourceFileLoader.exec_module

    def load(loader: SourceFileLoader, module: object) -> None:
        path = Path(loader.path)
        if path.parent != READER or path.name not in switches.files:
            return usual(loader, module)
        vars(module)["_switch"] = switches
        return exec(switches.compiled(path), vars(module))

    with patch.object(SourceFileLoader, "exec_module", load):
        failed = pytest.main(["-qs", "--tb=no", str(ROOT / "tests/reader")], [switches])
    print(f"{switches.unmissed} of {len(switches.names)} conditions were not missed.")
    return failed or bool(switches.unmissed)


if __name__ == "__main__":
    sys.exit(main())
