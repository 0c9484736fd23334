"""The Python kernel. docs/eval.md describes the protocol that it speaks."""

import os
import sys

if sys.version_info < (3, 8):
    sys.exit(f"Code cells need Python 3.8 or later, not {sys.version.split()[0]}. Set python.interpreter to a newer one.")

# With the project on the path, its json.py or token.py would stand in for the standard library's.
OWN_PATH = [entry for entry in sys.path if os.path.realpath(entry) != os.getcwd() and entry != os.path.dirname(__file__)]
CELL_PATH = [os.getcwd(), *OWN_PATH]
sys.path = OWN_PATH

import ast
import base64
import builtins
import contextlib
import importlib.machinery
import inspect
import io
import itertools
import json
import linecache
import pprint
import signal
import threading
import traceback
import types

MAX_ROWS = 1000
LINE_WIDTH = 120
LONGEST_WRAPPED = 100_000
KINDS = ("json", "markdown", "table", "image")


class Channel:
    def __init__(self):
        for descriptor in (3, 4, 5):
            os.set_inheritable(descriptor, False)
        self.requests = open(3, "rb")
        self.mark = self.requests.readline().rstrip(b"\n")
        self.numbers = itertools.count(1)
        self.lock = threading.RLock()

    def send(self, **message):
        body = json.dumps(message).encode()
        with self.lock:
            number = b"%010d" % next(self.numbers)
            rest = memoryview(b"\n" + number + body + b"\n")
            while rest:
                rest = rest[os.write(4, rest) :]
            os.write(5, self.mark + number)


channel = Channel()
kernel_pid = os.getpid()


@contextlib.contextmanager
def project_off_path():
    """The standard library imports much of itself late, on first use."""
    path, sys.path = sys.path, OWN_PATH
    try:
        yield
    finally:
        sys.path = path


def show(kind: str, **content):
    if os.getpid() == kernel_pid:
        channel.send(type=kind, **content)
    else:
        print(content.get("text", f"[A forked process cannot display a {kind}]"))


def display(value, kind=None):
    """Shows a value as "json", "markdown", "table" or "image" (bytes, a path or a figure)."""
    kind = kind or kind_of(value)
    if kind == "image":
        show(kind, data=base64.b64encode(image_bytes(value)).decode())
    elif kind == "table":
        show(kind, **table_of(value))
    elif kind == "json":
        show(kind, text=json.dumps(value, indent=2, ensure_ascii=False, default=plain_data))
    elif kind == "markdown":
        show(kind, text=value._repr_markdown_() if offers(value, "_repr_markdown_") else str(value))
    elif kind is None:
        print(value if isinstance(value, str) else describe(value))
    else:
        raise ValueError(f"display cannot show {kind!r}. It knows: {', '.join(KINDS)}")


def offers(value, method: str) -> bool:
    # Asking the type spares classes, and mocks that claim to have everything.
    return callable(getattr(type(value), method, None))


def rich_kind_of(value):
    if any(offers(value, method) for method in ("savefig", "_repr_png_", "_repr_jpeg_")):
        return "image"
    if offers(value, "itertuples"):
        return "table"
    return "markdown" if offers(value, "_repr_markdown_") else None


def kind_of(value):
    if isinstance(value, (bytes, bytearray)):
        return "image"
    return rich_kind_of(value) or ("json" if isinstance(value, (dict, list, tuple)) else None)


def plain_data(value):
    if offers(value, "tolist"):
        return value.tolist()
    return list(value) if isinstance(value, (set, frozenset)) else str(value)


def image_bytes(value) -> bytes:
    if isinstance(value, (str, os.PathLike)):
        with open(value, "rb") as file:
            return file.read()
    if offers(value, "savefig"):
        buffer = io.BytesIO()
        try:
            value.savefig(buffer, format="png", bbox_inches="tight")
        finally:
            if "matplotlib.pyplot" in sys.modules:
                sys.modules["matplotlib.pyplot"].close(getattr(value, "figure", value))
        return buffer.getvalue()
    for method in ("_repr_png_", "_repr_jpeg_"):
        data = offers(value, method) and getattr(value, method)()
        if data:
            return base64.b64decode(data) if isinstance(data, str) else data
    return memoryview(value).tobytes()


def table_of(value) -> dict:
    if offers(value, "itertuples"):
        total, columns, rows = len(value), [value.index.name or "", *value.columns], value.head(MAX_ROWS).itertuples()
    else:
        items = list(value)
        if all(isinstance(item, dict) for item in items):
            columns = list(dict.fromkeys(key for item in items[:MAX_ROWS] for key in item))
            total, rows = len(items), [[item.get(key, "") for key in columns] for item in items[:MAX_ROWS]]
        else:
            total, columns, rows = len(items) - 1, items[0], items[1 : MAX_ROWS + 1]
    return {"columns": list(map(str, columns)), "rows": [list(map(str, row)) for row in rows], "total": total}


def describe(value) -> str:
    text = repr(value)
    if LINE_WIDTH < len(text) < LONGEST_WRAPPED and isinstance(value, (dict, list, tuple, set)):
        with project_off_path():
            return pprint.pformat(value, width=LINE_WIDTH, compact=True, sort_dicts=False)
    return text


def show_figures(*_args, **_options):
    pyplot = sys.modules.get("matplotlib.pyplot")
    for number in pyplot.get_fignums() if pyplot else []:
        display(pyplot.figure(number))


class PyplotHook:
    """Makes `show` display figures, whichever backend the cell picks, without importing matplotlib first."""

    def find_spec(self, name, path, _target=None):
        spec = name == "matplotlib.pyplot" and importlib.machinery.PathFinder.find_spec(name, path)
        if not spec:
            return None
        load = spec.loader.exec_module

        def load_and_patch(pyplot):
            load(pyplot)
            pyplot.show = show_figures
            pyplot.Figure.show = lambda figure, *_args, **_options: display(figure)

        spec.loader.exec_module = load_and_patch
        return spec


@project_off_path()
def show_error(error: BaseException):
    report = traceback.TracebackException.from_exception(error)
    pending = [report]
    while pending:
        part = pending.pop()
        part.stack[:] = cell_frames(part.stack)
        pending += filter(None, [part.__cause__, part.__context__, *(getattr(part, "exceptions", None) or [])])
    show("error", text="".join(report.format()).rstrip())


def cell_frames(frames) -> list:
    if frames and frames[0].filename == __file__:
        frames = itertools.dropwhile(lambda frame: not frame.filename.startswith("<cell "), frames)
    return [frame for frame in frames if frame.filename != __file__]


class Kernel:
    def __init__(self):
        # pickle and multiprocessing look a cell's classes and functions up in __main__.
        self.runner, sys.modules["__main__"] = sys.modules["__main__"], types.ModuleType("__main__")
        self.namespace = vars(sys.modules["__main__"])
        self.loop = None
        self.running = False

    def interrupt(self, *_):
        if self.running:
            raise KeyboardInterrupt

    def serve(self):
        signal.signal(signal.SIGINT, self.interrupt)
        channel.send(type="done", failed=False)
        for number, line in enumerate(channel.requests, 1):
            source = base64.b64decode(line).decode()
            succeeded = self.attempt(self.run, source, f"<cell {number}>")
            succeeded &= self.attempt(show_figures)
            if os.getpid() != kernel_pid:
                os._exit(0 if succeeded else 1)
            signal.signal(signal.SIGINT, self.interrupt)
            channel.send(type="done", failed=not succeeded)

    def attempt(self, work, *arguments) -> bool:
        try:
            try:
                self.running = True
                work(*arguments)
            finally:
                self.running = False
        except BaseException as error:
            if isinstance(error, SystemExit) and not error.code:
                return True
            show_error(error)
            return False
        return True

    def run(self, source: str, name: str):
        linecache.cache[name] = (len(source), None, io.StringIO(source, None).readlines(), name)
        importlib.invalidate_caches()
        if getattr(sys.stdin, "closed", False):  # exit() closes it.
            sys.stdin = open(os.devnull)
        tree = compile(source, name, "exec", ast.PyCF_ONLY_AST | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        parts = [(tree, "exec"), *([(ast.Expression(last.value), "eval")] if last else [])]
        for code in [compile(part, name, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT) for part, mode in parts]:
            value = eval(code, self.namespace)
            if code.co_flags & inspect.CO_COROUTINE:
                value = self.wait_for(value)
        if value is None:
            return
        self.namespace["_"] = value
        if rich_kind_of(value):
            display(value)
        else:
            show("value", text=describe(value))

    def wait_for(self, coroutine):
        self.loop = self.loop or new_event_loop()
        task = self.loop.create_task(coroutine)
        try:
            return self.loop.run_until_complete(task)
        finally:
            # Or an interrupted cell would go on at the next await.
            task.cancel()


@project_off_path()
def new_event_loop():
    import asyncio

    return asyncio.new_event_loop()


def interruptible_system(command) -> int:
    """C's system() ignores SIGINT, so a stopped cell would go on with its next line."""
    defaults = (signal.SIGPIPE, signal.SIGXFSZ)
    return os.waitpid(os.posix_spawn("/bin/sh", ["sh", "-c", command], os.environ, setsigdef=defaults), 0)[1]


if os.name == "posix":
    os.system = interruptible_system
for stream in (sys.stdout, sys.stderr):
    stream.reconfigure(encoding="utf-8", errors="backslashreplace")
builtins.display = display
sys.meta_path.insert(0, PyplotHook())
importlib.invalidate_caches()  # The first call imports more, so it comes before the project is on the path.
sys.path, sys.argv = CELL_PATH, [""]
Kernel().serve()
