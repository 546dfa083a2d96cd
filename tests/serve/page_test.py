"""The real page in real browsers, each with a server of its own."""
import tempfile
import unittest
from pathlib import Path

from selenium.webdriver.common.actions import interaction
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from browsers import Display, Page, start_chromium, start_firefox
from serving import Client, Server, get, main, wait_until


class InEveryBrowser:
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.driver = cls.start_browser()
        cls.addClassCleanup(cls.driver.quit)
        cls.server = Server()
        cls.addClassCleanup(cls.server.close)
        cls.page = Page(cls.driver)
        cls.page.fit()

    def setUp(self):
        self.driver.get(self.server.link + "health")
        self.driver.get(self.server.link + "vote")
        self.page.evaluate("localStorage.clear(), sessionStorage.clear()")

    def require_sandbox(self):
        if not self.server.can_confine():
            self.skipTest(self.server.log())

    def replace(self, old, new):
        self.page.press("f")
        self.page.type(old + Keys.ESCAPE + new)

    def test_page_down_alone_goes_from_the_tour_through_a_lesson_and_its_kernel(self):
        page = self.page
        page.open(self.server.link)
        page.wait_for("tour", "Press Page Down")
        was_inside = False
        for _ in range(80):
            if "lesson=first-kernel" not in page.address():
                break
            page.type(Keys.PAGE_DOWN)
            page.wait_for_result()
            if "inside=" in page.address():
                wait_until(lambda: page.text_of("lanes"), "the threads' variables")
                was_inside = True
        self.assertTrue(was_inside)
        wait_until(lambda: "lesson=two-memories&page=1" in self.driver.current_url, "the next lesson")
        self.assertIn("memories", self.driver.title)
        self.driver.back()
        page.wait_for("header", "first kernel")

    def test_a_slider_changes_the_picture_and_the_address_brings_it_back(self):
        page = self.page
        page.open(self.server.link, "lesson=symbol-fix")
        page.slide("n", 1)
        page.wait_for("memory", "float[512]")
        page.type(Keys.END)
        wait_until(lambda: self.driver.current_url.endswith("n%3D512&at=end"), "the address")
        self.driver.refresh()
        page.wait_for("memory", "float[512]")
        page.wait_for("call", "The end of the run")

    def test_an_edit_runs_is_stepped_into_and_outlives_a_reload_and_a_restart(self):
        self.require_sandbox()
        page = self.page
        page.open(self.server.link, "lesson=symbol-fix&at=end")
        self.replace("+= 1", "+= 40")
        page.press(Keys.ENTER)
        page.wait_for("output", "h_array: 80 82")
        self.server.stop(kill=True)
        page.wait_for("server", "No connection")
        self.replace("+= 40", "+= 70")
        page.press(Keys.ENTER)
        self.server.start()
        page.wait_for("output", "h_array: 140 142")
        page.open(self.server.link, "lesson=symbol-fix&at=add_one&inside=thread+2+exit")
        page.wait_for("editor", "Your unsaved edit is back")
        page.wait_for("arrays", "72")

    def test_an_exercise_is_judged_by_the_server(self):
        self.require_sandbox()
        page = self.page
        page.open(self.server.link, "exercise=half-a-copy")
        page.click("exercise", "Check my fix")
        page.wait_for("exercise", "Not yet")
        self.replace("d_data, n, cuda", "d_data, bytes, cuda")
        page.click("exercise", "Check my fix")
        page.wait_for("exercise", "Solved")

    def test_a_file_opens_is_pasted_into_saved_and_carried_by_a_link(self):
        self.require_sandbox()
        page = self.page
        (self.folder / "in").mkdir()
        mine = self.folder / "in/thé one.cu"
        mine.write_bytes(b'#include <cstdio>\r\nint main() { puts("caf\xe9 & 100%"); }\r\n')
        page.open(self.server.link, "lesson=scan")
        page.evaluate("document.getElementById('files').hidden = false")
        self.driver.find_element(By.ID, "files").send_keys(str(mine))
        page.wait_for("output", "café & 100%")
        page.press("f")
        page.type("100" + Keys.ESCAPE)
        page.press("c")
        page.type(Keys.ARROW_RIGHT)
        page.press("v")
        page.press("s")
        page.wait_for("output", "café & 100100%")
        saved = self.folder / mine.name
        wait_until(lambda: saved.exists() and "100100" in saved.read_text(), "the download")

        page.click("header", "Link")
        page.wait_for("tooltip", "clipboard")
        self.driver.get(self.server.link + "vote")
        page.evaluate("localStorage.clear(), document.body.append(document.createElement('textarea'))")
        field = self.driver.find_element(By.TAG_NAME, "textarea")
        field.send_keys(Keys.CONTROL, "v")
        page.open(wait_until(lambda: field.get_property("value"), "the link to be pasted"))
        page.wait_for("output", "café & 100100%")

    def test_a_class_votes_twice_on_a_phone_and_the_tallies_are_saved(self):
        page = self.page
        page.open(self.server.lecturers_link + "&lesson=wrong-way")
        page.wait_for("vote", "0 votes so far")
        self.assertNotIn(self.server.key, self.driver.current_url)
        lecturer = self.driver.current_window_handle
        self.driver.switch_to.new_window("window")
        phone = self.driver.current_window_handle
        page.fit(360, 640)
        self.driver.get(self.server.link + "vote")

        def vote(index, invitation):
            self.driver.switch_to.window(phone)
            wait_until(lambda: invitation in page.evaluate("document.body.innerText"), invitation)
            self.driver.find_elements(By.CSS_SELECTOR, "#choices button")[index].click()
            wait_until(lambda: "is in" in page.evaluate("document.body.innerText"), "the vote to count")
            self.driver.switch_to.window(lecturer)
            page.wait_for("vote", "1 vote so far")
        try:
            vote(1, "Choose one")
            page.click_until("vote", "Show bars", "B 1 (100%)")
            page.click_until("vote", "Vote again", "Round 2: 0 votes")
            vote(2, "Round 2. Choose one")
            page.click_until("vote", "Show bars", "B 1 → 0 (0%) C 0 → 1 (100%)")
        finally:
            self.driver.switch_to.window(phone)
            self.driver.close()
            self.driver.switch_to.window(lecturer)
        page.click("vote", "Save CSV")
        saved = self.folder / "votes.csv"
        wait_until(lambda: saved.exists() and saved.read_text().count("\n") == 9, "both rounds")
        self.assertRegex(saved.read_text(), r",1,B,[^\n]*,1\n(.|\n)*,2,C,[^\n]*,1\n")

    def test_a_student_follows_the_lecturer(self):
        lecturer = Client(self.server.link, "class")
        self.addCleanup(lecturer.close)
        lecturer.send(kind="lead", key=self.server.key)
        lecturer.send(kind="go", address="lesson=symbol-fix&page=2&set=n%3D5")
        self.page.open(self.server.link, "lesson=scan")
        self.page.click("header", "Follow")
        self.page.wait_for("memory", "float[5]")
        lecturer.send(kind="go", address="lesson=symbol-fix&page=2&set=n%3D5&at=end")
        self.page.wait_for("call", "The end of the run")


class InChromium(InEveryBrowser, unittest.TestCase):
    @classmethod
    def start_browser(cls):
        return start_chromium(cls.folder)

    def emulate(self, width, height, density):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "screenWidth": width, "screenHeight": height,
            "deviceScaleFactor": density, "mobile": True})
        self.addCleanup(self.driver.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})

    def test_a_tablet_gets_every_pixel_and_works_by_touch(self):
        page = self.page
        self.emulate(1024, 640, 2)
        page.open(self.server.link, "lesson=symbol-fix")
        self.assertEqual(page.evaluate("document.getElementById('window').width"), 2048)
        page.slide("n", 1, interaction.POINTER_TOUCH)
        page.wait_for("memory", "float[512]")
        page.click("page", "next page", interaction.POINTER_TOUCH)
        page.wait_for("page", "2 of")

    def test_cmd_does_what_ctrl_does(self):
        self.page.open(self.server.link, "lesson=scan")
        self.page.press("g", Keys.META)
        self.page.wait_for("find", "Go to line")

    def test_a_phone_is_offered_the_lessons_as_a_plain_page(self):
        self.emulate(360, 640, 1)
        self.driver.get(self.server.link)
        wait_until(lambda: "larger screen" in self.page.evaluate("document.body.innerText"), "the offer")
        link = self.driver.find_element(By.PARTIAL_LINK_TEXT, "plain page").get_property("href")
        status, body = wait_until(lambda: (answer := get(link))[0] != 503 and answer, "the recording")
        self.assertEqual(status, 200)
        self.assertIn(b"The wrong way", body)


class InFirefox(InEveryBrowser, unittest.TestCase):
    @classmethod
    def start_browser(cls):
        cls.addClassCleanup(Display().close)
        return start_firefox(cls.folder)


if __name__ == "__main__":
    main()
