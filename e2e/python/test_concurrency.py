"""One ledger, shared by threads and by processes."""

import fcntl
import multiprocessing
import os
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

from holo_invariant import Ledger, RefusedError

from project import PORT, ProjectTest

# Only a test that has hung takes this long.
HUNG_SECONDS = 120
DATABASE_URL = os.environ.get("DATABASE_URL")


def work(ledger, name):
    ledger.remember(f"Note {name}", cite="config.toml")
    assert ledger.verify() and ledger.check() and ledger.resume().usable
    return name


def is_awaited(lock):
    inode = f":{os.fstat(lock.fileno()).st_ino} "
    return any(
        "->" in line and inode in line for line in Path("/proc/locks").read_text().split("\n")
    )


class Concurrency(ProjectTest):
    def test_threads_lose_no_write(self):
        with ThreadPoolExecutor(8) as pool:
            written = pool.map(lambda n: self.ledger.remember(f"Note {n}").id, range(80))
        self.assertCountEqual([claim.id for claim in self.ledger.list()], written)
        self.assertTrue(self.ledger.verify())

    def test_of_racing_corrections_one_wins(self):
        claim = self.ledger.remember("First")
        with ThreadPoolExecutor(8) as pool:
            races = [pool.submit(self.ledger.correct, claim, f"Try {n}", "why") for n in range(8)]
        lost = [race.exception() for race in races if race.exception()]
        self.assertEqual([type(error) for error in lost], [RefusedError] * 7)

    def test_a_waiting_write_lets_other_threads_run(self):
        """With the GIL held, this thread could never let go of the lock, and the write would fail."""
        with open(Path(self.ledger.store, "lock")) as lock, ThreadPoolExecutor(1) as pool:
            fcntl.flock(lock, fcntl.LOCK_EX)
            write = pool.submit(self.ledger.remember, PORT)
            self.assertRaises(TimeoutError, write.result, timeout=0.3)
            fcntl.flock(lock, fcntl.LOCK_UN)
            self.assertEqual(write.result().status, "holds")

    def test_it_can_be_passed_to_a_spawned_process(self):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            self.assertEqual(pool.submit(work, self.ledger, "a").result(HUNG_SECONDS), "a")
        self.assertEqual(len(self.ledger.list()), 1)

    def test_it_works_after_a_fork(self):
        work(self.ledger, "parent")
        fork = multiprocessing.get_context("fork")
        children = [fork.Process(target=work, args=(self.ledger, n), daemon=True) for n in "ab"]
        for child in children:
            child.start()
        for child in children:
            child.join(HUNG_SECONDS)
        self.assertEqual([child.exitcode for child in children], [0, 0])
        work(self.ledger, "parent again")
        self.assertEqual(len(self.ledger.list()), 4)

    def test_a_database_is_shared_too_and_its_password_is_not_shown(self):
        self.assertIsNotNone(DATABASE_URL, "`cargo xtask e2e python` starts a server")
        ledger = Ledger.create(self.work, store=DATABASE_URL)
        work(pickle.loads(pickle.dumps(ledger)), "copy")
        child = multiprocessing.get_context("fork").Process(target=work, args=(ledger, "child"))
        child.start()
        child.join(HUNG_SECONDS)
        work(ledger, "parent")
        self.assertEqual((child.exitcode, len(ledger.list()), self.ledger.list()), (0, 3, []))
        self.assertNotIn(urlsplit(DATABASE_URL).password, repr(ledger) + repr(ledger.health()))

    def test_a_fork_waits_for_the_calls_under_way(self):
        """A child would inherit whatever they had locked. This one waits for the store's lock."""

        def fork():
            if not (child := os.fork()):
                os._exit(0)
            return os.waitpid(child, 0)[1]

        with open(Path(self.ledger.store, "lock")) as lock, ThreadPoolExecutor(2) as pool:
            fcntl.flock(lock, fcntl.LOCK_EX)
            write = pool.submit(self.ledger.remember, PORT)
            while not is_awaited(lock) and not write.done():
                os.sched_yield()
            forked = pool.submit(fork)
            self.assertRaises(TimeoutError, forked.result, timeout=0.3)
            fcntl.flock(lock, fcntl.LOCK_UN)
            self.assertEqual((forked.result(), write.result().status), (0, "holds"))
