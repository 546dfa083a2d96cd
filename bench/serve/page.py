"""The page in Chromium, on the loopback: its size, its first lesson, and a slider's change."""
import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests/serve"))
from browsers import Page, start_chromium  # type: ignore[import]  # noqa: E402
from serving import Server  # type: ignore[import]  # noqa: E402

STARTS = 5
CHANGES = 100

# Each ends when the result has been painted, and the browser's renderer has finished with it.
WATCH_START = """
const timer = setInterval(() => {
    if (window.cudaTutor?.state().busy !== false) return;
    clearInterval(timer);
    const gl = document.getElementById("window").getContext("webgl2");
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    window.drawnAt = performance.now();
}, 5);"""
TIME_CHANGE = """
const [x, y, done] = arguments;
const canvas = document.getElementById("window");
const gl = canvas.getContext("webgl2");
const paint = cudaTutor.paint;
const began = performance.now();
cudaTutor.paint = function () {
    paint.call(this);
    if (this.state().busy) return;
    const handed = performance.now() - began;
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    cudaTutor.paint = paint;
    done([handed, performance.now() - began]);
};
const move = { isPrimary: true, buttons: 1, clientX: x, clientY: y };
canvas.dispatchEvent(new PointerEvent("pointermove", move));"""


def report(what: str, times: list[float]) -> None:
    print(f"{what}: median {statistics.median(times):.1f} ms, worst {max(times):.1f}")


def measure_start(link: str) -> None:
    times = []
    for _ in range(STARTS):
        driver = start_chromium("/tmp")
        try:
            page = Page(driver)
            page.fit()
            driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": WATCH_START})
            page.open(link)
            times.append(driver.execute_async_script(
                "const wait = () => window.drawnAt ? arguments[0](drawnAt) : setTimeout(wait, 20); wait()"))
            size = page.evaluate("performance.getEntries().reduce((n, e) => n + (e.transferSize ?? 0), 0)")
        finally:
            driver.quit()
    print(f"The page, with its fonts and the course, is {size / 1e6:.2f} MB as it is sent")
    report("A new browser's first lesson", times)


def measure_slider(link: str) -> None:
    driver = start_chromium("/tmp")
    try:
        page = Page(driver)
        page.fit()
        page.open(link, "lesson=symbol-fix&page=2&at=end")
        x, y, width, height = page.box_of("parameters", "slider n")
        page.evaluate("cudaTutor.point(...arguments), cudaTutor.button(true, false)", x + 9, y + height / 2)
        times = []
        for count in range(CHANGES):
            place = x + width * (0.2 + 0.1 * (count % 7))
            times.append(driver.execute_async_script(TIME_CHANGE, place, y + height / 2))
            driver.execute_async_script("setTimeout(arguments[0], 100)")
    finally:
        driver.quit()
    report("A slider's change, until its picture is handed to WebGL", [handed for handed, _ in times])
    report("The same, until WebGL has drawn it in software", [drawn for _, drawn in times])


def main() -> None:
    server = Server()
    try:
        server.can_confine()
        measure_start(server.link)
        measure_slider(server.link)
    finally:
        server.close()


if __name__ == "__main__":
    main()
