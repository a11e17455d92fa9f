"""ViewBuilder, disk and threads. Every greedy bot here stops by itself not far past its limit."""

import pytest

from tests.support.sources import at_request

pytestmark = pytest.mark.usefixtures("each_start")

IN_SCRATCH = "os.chdir(os.environ['TMPDIR'])\n"
THREADS = "import threading\nfor _ in range({}): threading.Thread(target=time.sleep, args=(20,), daemon=True).start()"  # noqa: E501

GREEDY = {
    "memory held": ("held = b'x' * 300 * 2**20", "memory"),
    "memory freed before the reply": ("len(b'x' * 300 * 2**20)", "memory"),
    "memory in one refused request": ("bytearray(2**36)", "memory"),
    "threads": (THREADS.format(100), "limit"),
    "one large file": (IN_SCRATCH + "open('f', 'wb').write(bytes(70 * 2**20))", "limit"),
    "several files": (
        IN_SCRATCH + "for n in 'abcdefg': open(n, 'wb').write(bytes(10 * 2**20))",
        "limit",
    ),
    "many empty files": (IN_SCRATCH + "for n in range(1500): open(str(n), 'w').close()", "limit"),
    "deleted files that are open": (
        """
import tempfile
held = [tempfile.TemporaryFile() for _ in range(7)]
for file in held: file.write(bytes(10 * 2**20))
""",
        "limit",
    ),
    "deleted files that are mapped": (
        IN_SCRATCH
        + """
import ctypes
for _ in range(7):
    name = 'f\\r' + os.path.basename(os.getcwd())
    with open(name, 'w+b') as file:
        file.write(bytes(10 * 2**20))
        ctypes.CDLL(None).mmap(None, 4096, 1, 2, file.fileno(), 0)
    os.unlink(name)
""",
        "limit",
    ),
    "a large file in a backdated folder": (
        IN_SCRATCH + "open('f', 'wb').truncate(65 * 2**20); os.utime('.', (0, 0)); time.sleep(5)",
        "limit",
    ),
    "a tree too deep to measure": (
        IN_SCRATCH + "for _ in range(100): os.mkdir('d' * 99); os.chdir('d' * 99)",
        "limit",
    ),
}


@pytest.mark.parametrize("name", GREEDY)
def test_taking_too_much_is_its_own_fault(referee, name):
    code, kind = GREEDY[name]
    table = referee.table(at_request(2, code + "\ncompute(0.01)"), memory_mb=200, move_seconds=20)
    assert table.kinds == [(0, kind)]


@pytest.mark.parametrize(
    "code",
    [
        "held = b'x' * 150 * 2**20",
        THREADS.format(50),
        IN_SCRATCH + "open('f', 'wb').write(bytes(60 * 2**20))",
        "import tempfile\nwith tempfile.TemporaryDirectory() as d: open(d + '/f', 'w').close()",
    ],
)
def test_use_within_the_limits_is_no_fault(referee, code):
    assert referee.table(at_request(2, code), memory_mb=200, move_seconds=20).faults == []


def test_memory_is_watched_during_a_long_move(referee):
    code = "held = b'x' * 300 * 2**20; time.sleep(5); say('survived')"
    table = referee.table(at_request(1, code), memory_mb=200, move_seconds=20)
    assert table.kinds == [(0, "memory")]
    assert "survived" not in table.log


@pytest.mark.needs("cc")
def test_ending_the_first_thread_does_not_hide_memory(referee):
    source = """
        #include <pthread.h>
        #include <stdlib.h>
        #include <string.h>
        #include <unistd.h>
        char *volatile held;
        static void *grow(void *unused) {
            usleep(50000);
            memset(held = malloc(300 << 20), 1, 300 << 20);
            sleep(5);
            exit(0);
        }
        int main(void) { pthread_t t; pthread_create(&t, 0, grow, 0); pthread_exit(0); }
    """
    assert referee.table(source, name="bot.c", memory_mb=200).kinds == [(0, "memory")]


@pytest.mark.needs("node")
def test_node_out_of_heap_is_a_memory_fault(referee):
    source = "const a = []; for (let i = 0; i < 60; i++) a.push(Array(1e6).fill(0.5))"
    assert referee.table(source, name="bot.js", memory_mb=200).kinds == [(0, "memory")]


@pytest.mark.needs("javac")
def test_java_out_of_heap_is_a_memory_fault(referee):
    source = "class B { public static void main(String[] a) { var b = new long[60][1000000]; } }"
    assert referee.table(source, name="B.java", memory_mb=200).kinds == [(0, "memory")]
