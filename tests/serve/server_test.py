"""The real `cuda-tutor serve`, through its protocol. Everything that a test aims at is its own."""
import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
from pathlib import Path

import websocket

from serving import ROOT, TUTOR, Served, free_port, get, lesson, main, program, wait_until

ENDLESS = "int main() { for (volatile int i = 0;; i = 1) {} }"


def printed(reply):
    return (reply["body"] or {}).get("stdout", reply.get("reason", ""))


def refusal_status(connect):
    try:
        connect()
    except websocket.WebSocketBadStatusException as error:
        return error.status_code
    return 101


class Doors(Served):
    def test_no_token_a_foreign_origin_and_a_foreign_host_are_refused(self):
        port = free_port()
        server = self.serve("--port", str(port), "--public-url", f"http://127.0.0.1:{port}/")
        bare = f"http://127.0.0.1:{port}/"
        self.assertNotEqual(server.link, bare)
        self.assertEqual([get(bare + "course")[0], get(server.link + "course")[0]], [403, 200])
        self.assertEqual(get(server.link + "course", Host="other.test")[0], 403)
        self.assertIn(b'"status": "ok"', get(bare + "health")[1])
        for route in "runs", "class":
            self.assertEqual(refusal_status(lambda: self.connect(bare, route)), 403)
            self.assertEqual(refusal_status(lambda: self.connect(server.link, route, origin="null")), 403)
            self.assertEqual(refusal_status(lambda: self.connect(server.link, route)), 101)
        self.assertNotIn(server.link.split("/")[3], server.log())

    def test_what_is_too_large_or_no_request_is_refused_and_the_server_goes_on(self):
        server = self.serve()
        for request, status in [(b"GET / HTTP/1.1\r\nX: " + b"x" * 9000 + b"\r\n\r\n", b"431"),
                                (b"POST / HTTP/1.1\r\nContent-Length: 99\r\n\r\n", b"413"),
                                (b"\x16\x03\x01 hello\r\n\r\n", b"400")]:
            with socket.create_connection(("127.0.0.1", server.port)) as raw:
                raw.sendall(request)
                self.assertIn(status, raw.recv(100))
        client = self.connect(server.link)
        client.socket.send("[" * 100_000)
        self.assertIn("cannot read", client.await_reply("refused")["reason"])
        self.assertIn("version", client.request(version=2)["reason"])
        self.assertIn("256 KiB", client.run(" " * 300_000)["reason"])
        for _ in range(3):
            client.socket.send(" " * 4_000_000)
        reasons = [client.await_reply("refused")["reason"] for _ in range(3)]
        self.assertIn("more requests", " ".join(reasons))
        with self.assertRaises((websocket.WebSocketException, OSError, ValueError)):
            client.socket.send(" " * 5_000_000)
            client.await_reply("result")
        self.assertIn("h_array: 2 4 6\n", printed(self.connect(server.link).request(**lesson(3))))

    def test_a_killed_runner_is_replaced(self):
        server = self.serve()
        client = self.connect(server.link)
        server.can_confine()
        for n in 2, 3, 4:
            self.assertIn(f" {2 * n}\n", printed(client.request(**lesson(n))))
            runners = [pid for pid, line in server.descendants().items() if "cuda-tutor-runner" in line]
            self.assertTrue(runners)
            subprocess.run(["kill", "-KILL", *map(str, runners)], stderr=subprocess.DEVNULL)

    def test_sigterm_ends_it_cleanly_with_all_that_it_started(self):
        server = self.serve()
        self.require_sandbox(server)
        client = self.connect(server.link)
        client.start(**program(ENDLESS))
        wait_until(lambda: any("/run/lib" in line for line in server.descendants().values()), "the run")
        started = server.descendants()
        self.assertEqual(server.stop(), 0)
        wait_until(lambda: not any(is_alive(pid) for pid in started), "its processes to end")


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False


class Confinement(Served):
    options = ()

    def setUp(self):
        self.server = self.serve(*self.options, TUTOR_TEST_SECRET="in the environment")
        self.require_sandbox(self.server)
        self.client = self.connect(self.server.link)
        self.secret = self.server.folder / "secret.h"
        self.secret.write_text("int secret = 4711;\n")

    def test_a_program_reads_no_file_of_the_servers_and_reaches_no_socket(self):
        listener = socket.create_server(("127.0.0.1", 0))
        local = socket.create_server(str(self.server.folder / "socket"), family=socket.AF_UNIX)
        self.addCleanup(listener.close)
        self.addCleanup(local.close)
        solution = Path(TUTOR).parents[1] / "share/cuda-tutor/exercises/half-a-copy/solution.cu"
        paths = [self.secret, self.server.folder / "cuda-tutor/class-keys", solution, "/proc/self/status"]
        self.assertTrue(all(Path(path).exists() for path in paths))
        text = (Path(__file__).parent / "look_around.cu").read_text()
        reply = self.client.run(text, arguments=[str(listener.getsockname()[1]), local.getsockname(),
                                                 *map(str, paths)], confined=False)
        self.assertEqual(printed(reply).split("\n"),
                         ["files 0 0 0 1", "variable 0", "tcp 0", "unix 0", "inherited 0", "filter 2",
                          "ptrace 1", ""])

    def test_the_compiler_reads_none_either(self):
        reply = self.client.run(f'#include "{self.secret}"\nint main() {{}}')
        self.assertEqual(reply["body"]["ending"]["kind"], "not_compiled")
        self.assertNotIn("4711", str(reply))

    def test_nothing_that_a_program_starts_outlives_its_run(self):
        name = f"left{os.getpid()}"
        text = """#include <cstdio>
            #include <unistd.h>
            int main(int, char** argv) {
                if (fork() == 0) { setsid(); execl("/bin/sleep", argv[1], "100", nullptr); _exit(1); }
                usleep(1500000);
            }"""
        self.client.start(**program(text), arguments=[name])

        def is_there():
            return subprocess.run(["pgrep", "-f", f"^{name} 100"], stdout=subprocess.DEVNULL).returncode == 0
        wait_until(is_there, "its child to start")
        self.client.await_reply("result")
        wait_until(lambda: not is_there(), "its child to end")

    def test_one_student_gets_nothing_of_anothers_run(self):
        first = self.client.run('#include <cstdio>\nint main() { fputs("x", fopen("/tmp/mine", "w")); }')
        self.assertEqual(first["body"]["ending"]["kind"], "exited")
        other = self.connect(self.server.link)
        answer = other.request({"message": "question"}, kind="ask", subject=first["id"], **lesson(3))
        self.assertEqual(answer["body"]["answer"]["failure"], "cancelled")
        text = '#include <cstdio>\nint main() { printf("%d", fopen("/tmp/mine", "r") != nullptr); }'
        self.assertEqual(printed(other.run(text)), "0")


class OnAGpu(Confinement):
    """Confinement's tests run here too, with the driver's devices in the sandbox."""
    options = ("--on", "gpu", "--visitors-gpu")

    def setUp(self):
        command = [TUTOR, "run", "first-kernel", "--on", "gpu"]
        if subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).returncode == 3:
            self.skipTest("There is no GPU.")
        super().setUp()

    def test_a_lesson_gets_the_gpu_and_own_code_only_if_the_operator_says_so(self):
        edited = {**lesson(3), **program(lesson(3)["sources"][0]["text"] + "// Mine.\n")}
        closed = self.connect(self.serve("--on", "gpu").link)
        for client, job, kind in [(self.client, lesson(3), "gpu"), (self.client, edited, "gpu"),
                                  (closed, lesson(3), "gpu"), (closed, edited, "simulator")]:
            reply = client.request(**job)
            self.assertIn("h_array: 2 4 6\n", printed(reply))
            self.assertEqual(reply["body"]["ran_on"].get("kind", "simulator"), kind)

    def test_a_visitors_fault_is_the_gpus_own_and_spoils_no_later_run(self):
        reply = self.client.run("""#include <cstdio>
            __global__ void store(int* p) { *p = 1; }
            int main() { store<<<1, 1>>>(nullptr); printf("%d", cudaDeviceSynchronize()); }""")
        self.assertEqual((reply["body"]["ran_on"]["kind"], printed(reply)), ("gpu", "700"))
        self.assertIn("h_array: 2 4 6\n", printed(self.client.request(**lesson(3))))


class Unconfinable(Served):
    def test_only_the_lessons_as_written_run_and_it_says_why(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        mock = Path(folder.name) / "bwrap"
        mock.write_text("#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2\nexit 1\n")
        mock.chmod(0o755)
        server = self.serve(PATH=f"{folder.name}:{os.environ['PATH']}")
        self.assertFalse(server.can_confine())
        client = self.connect(server.link)
        self.assertIn("h_array: 2 4 6\n", printed(client.request(**lesson(3))))
        wait_until(lambda: b'"own_code": false' in get(server.link + "health")[1], "its health")
        self.assertRegex(client.run("int main() {}")["reason"], "only the lessons.*No permissions")
        answer = client.request({"message": "question"}, kind="ask", subject=1, **lesson(3))
        self.assertNotIn("failure", answer["body"]["answer"])


class Crowd(Served):
    def test_endless_loops_hold_up_no_lesson_and_whoever_waits_is_told_their_place(self):
        server = self.serve("--jobs", "1", "--time-limit", "1h")
        self.require_sandbox(server)
        loopers = [self.connect(server.link) for _ in range(3)]
        for place, looper in enumerate(loopers):
            looper.start(**program(ENDLESS))
            if place == 0:
                wait_until(lambda: b'"waiting": 0' in get(server.link + "health")[1] and
                           any("/run/lib" in line for line in server.descendants().values()), "the first")
            else:
                self.assertEqual(looper.await_reply("queued")["place"], place)
        self.assertIn("h_array: 2 4 6\n", printed(self.connect(server.link).request(**lesson(3))))
        loopers[0].close()
        self.assertNotIn("place", loopers[1].await_reply("queued"))

    def test_500_votes_at_once_are_each_counted_once(self):
        server = self.serve()
        lecturer = self.connect(server.link, "class")
        lecturer.send(kind="lead", key=server.key)
        lecturer.receive()
        lecturer.send(kind="open", ballot={"question": "?", "choices": ["a", "b", "c"]})
        ballot = {"id": lecturer.receive()["ballot"]["id"]}
        phones = [self.connect(server.link, "class") for _ in range(500)]
        for number, phone in enumerate(phones):
            phone.send(kind="join", key=str(number))
            for _ in range(2):
                phone.send(kind="vote", ballot=ballot, choice=number % 3)
        for number, phone in enumerate(phones):
            self.assertEqual([phone.receive().get("choice") for _ in range(3)], [None, *[number % 3] * 2])
        lecturer.send(kind="reveal")
        self.assertEqual(phones[0].receive()["ballot"]["votes"], [167, 167, 166])


class OwnCourse(Served):
    def test_a_lecturers_lesson_and_exercise_are_served_without_the_solution(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        own = Path(folder.name)
        shutil.copytree(ROOT / "assets/new-lesson", own / "mine")
        shutil.copytree(ROOT / "assets/new-exercise", own / "halve")
        server = self.serve(str(own))
        files = get(server.link + "course")[1].decode()
        for part in "mine/lesson.md", "mine/program.cu", "halve/broken.cu":
            self.assertIn(part, files)
        for part in "solution.cu", "halve<<<(n + 63) / 64, 64>>>(d_data", str(own):
            self.assertNotIn(part, files)
        self.require_sandbox(server)
        client = self.connect(server.link)
        for name, verdict in ("broken.cu", None), ("solution.cu", "solved"):
            reply = client.run((own / "halve" / name).read_text(), kind="judge", exercise="halve")
            self.assertEqual(reply.get("verdict"), verdict)
            self.assertEqual(len(reply["parts"]), 4)


class BehindNginx(Served):
    def test_the_docs_configuration_works_under_a_prefix_with_tls(self):
        nginx = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
        if not nginx:
            self.skipTest("There is no nginx; .ci/run installs it.")
        outer, inner = free_port(), free_port()
        server = self.serve("--port", str(inner), "--public-url", f"https://localhost:{outer}/cuda/")
        here = server.folder
        subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost",
                        "-addext", "subjectAltName=DNS:localhost", "-keyout", here / "key", "-out",
                        here / "certificate"], check=True, capture_output=True)
        location = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/serve.md").read_text(), re.S)[1]
        paths = "".join(f"{kind}_temp_path {here}/{kind};" for kind in
                        ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"])
        (here / "nginx.conf").write_text(f"""daemon off; master_process off; pid {here}/pid; events {{}}
            http {{ access_log off; {paths} server {{ listen 127.0.0.1:{outer} ssl;
            ssl_certificate {here}/certificate; ssl_certificate_key {here}/key;
            {location.replace("8080", str(inner))} }} }}""")
        proxy = subprocess.Popen([nginx, "-e", "stderr", "-c", here / "nginx.conf"])
        self.addCleanup(proxy.wait)
        self.addCleanup(proxy.send_signal, signal.SIGTERM)

        def is_listening():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", outer)) == 0
        wait_until(is_listening, "nginx")
        tls = ssl.create_default_context(cafile=here / "certificate")
        self.assertIn(b"CUDA Tutor", get(server.link + "vote", tls)[1])
        self.assertEqual(get(f"https://localhost:{outer}/cuda/vote", tls)[0], 403)
        trust = {"sslopt": {"ca_certs": str(here / "certificate")}}
        client = self.connect(server.link, origin=f"https://localhost:{outer}", **trust)
        self.assertIn("h_array: 2 4 6\n", printed(client.request(**lesson(3))))
        foreign = refusal_status(lambda: self.connect(server.link, origin="https://other.test", **trust))
        self.assertEqual(foreign, 403)

        # The desktop's window, which must trust the certificate first.
        for variables, seen in ({}, "No connection"), ({"SSL_CERT_FILE": f"{here}/certificate"}, "Live on"):
            screen = here / "screen"
            screen.write_text("")
            window = subprocess.Popen(
                ["xvfb-run", "-a", TUTOR, "symbol-fix", "--on", server.link], start_new_session=True,
                env={**server.environment, "CUDA_TUTOR_SCREEN_TEXT": str(screen), **variables})
            try:
                wait_until(lambda: seen in screen.read_text(), screen.read_text)
            finally:
                os.killpg(window.pid, signal.SIGTERM)
                window.wait()


class ThroughSlurm(Served):
    def test_lessons_run_there_and_own_code_is_compiled_and_stepped_there(self):
        if "TUTOR_SERVERS" not in os.environ:
            servers = ROOT / "tests/remote/with-servers"
            if subprocess.run([servers]).returncode != 0:
                self.skipTest("The tests' own Slurm cannot run here.")
            command = [servers, sys.executable, "-B", __file__, "ThroughSlurm"]
            return self.assertEqual(subprocess.run(command).returncode, 0)
        server = self.serve("--on", "slurm")
        client = self.connect(server.link)
        reply = client.request(**lesson(3))
        self.assertIn("h_array: 2 4 6\n", printed(reply))
        self.assertEqual(reply["body"]["ran_on"]["host"], "localhost")
        self.assertTrue(server.can_confine(), server.log())

        edited = {**lesson(3), **program(lesson(3)["sources"][0]["text"] + f"// {server.folder}\n")}
        client.start(**edited)
        wait_until(lambda: subprocess.run(["pgrep", "nvcc"], capture_output=True).stdout, "nvcc")
        self.assertNotIn("nvcc", " ".join(server.descendants().values()))
        reply = client.await_reply("result", "refused")
        self.assertIn("h_array: 2 4 6\n", printed(reply))
        answer = client.request({"message": "question", "block": {}}, kind="ask", subject=2, **edited)
        self.assertTrue(answer["body"]["answer"]["block"]["stops"])
        self.assertEqual(len(subprocess.check_output(["squeue", "-h"]).splitlines()), 2)
        self.assertEqual(server.stop(), 0)
        wait_until(lambda: not subprocess.check_output(["squeue", "-h"]), "its jobs to end")


if __name__ == "__main__":
    main()
