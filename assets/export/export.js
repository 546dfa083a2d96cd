// Turns the export, a plain document, into one page and one step at a time. It only shows and hides what is there.
"use strict";

/**
 * Where the reader is. `run` is a preset, and `position` a step: -1 for the start, or their count for the end.
 * A stop inside a launch lies between that launch and the call before.
 * `question` counts among the page's.
 * @typedef {{lesson: number, page: number, question: number, run: number, position: number}} Place
 */

/** @type {(root: ParentNode, selector: string) => HTMLElement[]} */
const all = (root, selector) => Array.from(root.querySelectorAll(selector));

/**
 * @template {HTMLElement} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 */
function one(selector, kind) {
    const element = document.querySelector(selector);
    if (!(element instanceof kind)) throw new Error(`The export has no ${selector}`);
    return element;
}

/** @type {(element: HTMLElement, name: string) => number[]} */
const numbers = (element, name) => (element.dataset[name] || "").split(" ").map(Number);

/** @type {(step: HTMLElement) => number} */
const positionOf = (step) => Number(step.dataset.position);

/** @type {(elements: HTMLElement[], shown: HTMLElement | undefined) => void} */
const showOnly = (elements, shown) => elements.forEach((element) => (element.hidden = element !== shown));

const lessons = all(document, ".lesson").map((element) => ({
    element,
    title: all(element, "h2")[0].textContent || "",
    pages: all(element, ".page"),
    runs: all(element, ".run"),
}));

/** @type {Place} */
let place = { lesson: 0, page: 0, question: 0, run: 0, position: -1 };

/** Whether the reader has opened the timeline of streams, which pushes the picture down. */
let showsStreams = false;

/** Whether the reader has followed a finding's link on this page. Its line may come before the finding shows. */
let followsFinding = false;

/** @type {(at: Place) => HTMLElement | undefined} A run that is no lesson's has no pages. */
const pageAt = (at) => lessons[at.lesson].pages[at.page];

/** @type {(at: Place) => HTMLElement} */
const runAt = (at) => lessons[at.lesson].runs[at.run];

/** @type {(at: Place) => HTMLElement[]} The file's steps, without any inside a kernel. A long run has gaps. */
const callsAt = (at) => all(runAt(at), ".step:not(.inside)");

/** @type {(at: Place) => number[]} With the stops inside kernels that the page uses. */
function positionsAt(at) {
    const stops = `.inside[data-page="${at.page}"]${isLocked(at) ? ":not([data-reveals])" : ""}`;
    return all(runAt(at), `.step:not(.inside), ${stops}`).map(positionOf);
}

/** @type {(at: Place, edge: "at" | "through") => number} Where the page opens, or where it turns. */
function edgeOf(at, edge) {
    const page = pageAt(at);
    return page ? numbers(page, edge)[at.run] : positionsAt(at)[0];
}

/** @type {(at: Place) => HTMLElement[]} The page's words differ from preset to preset, and so do its questions. */
function questionsAt(at) {
    const page = pageAt(at);
    const telling = page && all(page, ".telling").find((each) => numbers(each, "runs").includes(at.run));
    return telling ? all(telling, ".question") : [];
}

/** @type {(question: HTMLElement | undefined) => boolean} */
const isOpen = (question) => question !== undefined && !question.classList.contains("answered");

/** @type {(at: Place) => boolean} Until the prediction is made, the run goes no further than the page's opening. */
const isLocked = (at) => isOpen(questionsAt(at)[0]);

// Each move returns the place that it leads to, or nothing if it leads nowhere.

/** @type {(lesson: number, page: number, edge?: "at" | "through") => Place | undefined} */
function toPage(lesson, page, edge = "at") {
    const target = lessons[lesson]?.pages[page];
    if (!target) return undefined;
    // The reader's choice of preset holds until a page asks for another.
    const keeps = lesson === place.lesson && pageAt(place)?.dataset.run === target.dataset.run;
    const at = { lesson, page, question: 0, run: keeps ? place.run : Number(target.dataset.run), position: 0 };
    return { ...at, position: edgeOf(at, isLocked(at) ? "at" : edge) };
}

/** @type {(position: number | undefined) => Place | undefined} */
function toPosition(position) {
    if (position === undefined || (isLocked(place) && position > edgeOf(place, "at"))) return undefined;
    return { ...place, position };
}

const later = () => toPosition(positionsAt(place).find((position) => position > place.position));
const earlier = () => toPosition(positionsAt(place).filter((position) => position < place.position).pop());

const pageWalks = () => edgeOf(place, "through") > edgeOf(place, "at");

function next() {
    if (place.question + 1 < questionsAt(place).length) return { ...place, question: place.question + 1 };
    if (!pageAt(place) || (pageWalks() && place.position < edgeOf(place, "through"))) return later();
    return toPage(place.lesson, place.page + 1) || toPage(place.lesson + 1, 0);
}

function back() {
    if (place.question > 0) return { ...place, question: place.question - 1 };
    if (!pageAt(place) || (pageWalks() && place.position > edgeOf(place, "at"))) return earlier();
    const pagesBefore = lessons[place.lesson - 1]?.pages.length;
    return toPage(place.lesson, place.page - 1, "through") || toPage(place.lesson - 1, pagesBefore - 1, "through");
}

/** @type {(run: number) => Place} Stays at the same call, where the other run makes it. */
function toPreset(run) {
    /** @type {(at: Place) => (string | null)[]} */
    const namesAt = (at) => all(runAt(at), ".timeline code").map((name) => name.textContent);
    const at = { ...place, run, question: 0 };
    const index = callsAt(place).map(positionOf).indexOf(place.position);
    const calls = namesAt(place);
    const nth = calls.slice(0, index).filter((name) => name === calls[index]).length;
    const others = namesAt(at);
    const same = callsAt(at).map(positionOf).filter((_, other) => others[other] === calls[index])[nth];
    const moved = place.position !== edgeOf(place, "at") && same !== undefined && !isLocked(at);
    return { ...at, position: moved ? same : edgeOf(at, "at") };
}

/** @type {(at: Place) => string} A page's id, then the preset and the position if they are not the page's own. */
function addressOf(at) {
    const page = pageAt(at);
    const isOpening = page && at.run === Number(page.dataset.run) && at.position === edgeOf(at, "at");
    return `#${(page || lessons[at.lesson].element).id}${isOpening ? "" : `/${at.run}/${at.position}`}`;
}

/** @type {(address: string) => Place | undefined} An open question keeps the run from going past it. */
function toAddress(address) {
    const [hash, run, position] = address.split("/");
    const target = document.getElementById(hash.slice(1));
    const lesson = lessons.findIndex(({ element }) => element.contains(target));
    if (!target || lesson < 0 || target.matches(".step")) return toLink(hash);
    const page = Math.max(0, lessons[lesson].pages.indexOf(target));
    const own = Number(lessons[lesson].pages[page]?.dataset.run ?? 0);
    const at = { lesson, page, question: 0, run: lessons[lesson].runs[Number(run)] ? Number(run) : own, position: 0 };
    const opening = edgeOf(at, "at");
    const exists = positionsAt(at).includes(Number(position)) && !(isLocked(at) && Number(position) > opening);
    return { ...at, position: exists ? Number(position) : opening };
}

/** @type {(hash: string) => Place | undefined} The place of a lesson, a page or a step, by its id. */
function toLink(hash) {
    const target = document.getElementById(hash.slice(1));
    const lesson = lessons.findIndex(({ element }) => element.contains(target));
    if (!target || lesson < 0) return undefined;
    if (!target.matches(".step")) return toPage(lesson, Math.max(0, lessons[lesson].pages.indexOf(target)));
    const run = lessons[lesson].runs.findIndex((element) => element.contains(target));
    if (lesson === place.lesson && run === place.run) return toPosition(positionOf(target));
    const at = { lesson, page: 0, question: 0, run, position: positionOf(target) };
    return isLocked(at) ? { ...at, position: edgeOf(at, "at") } : at;
}

/** @type {(box: HTMLElement, item: HTMLElement) => void} Scrolls that box alone, never the window. */
function centre(box, item) {
    const outer = box.getBoundingClientRect();
    const inner = item.getBoundingClientRect();
    const margin = 3 * inner.height;
    if (inner.top - margin < outer.top || inner.bottom + margin > outer.bottom)
        box.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
    if (inner.width < outer.width / 1.2 && (inner.left < outer.left || inner.right > outer.right - 40))
        box.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
}

/** @type {(pointer: HTMLElement) => void} Shows the line that a step or a finding's link names. */
function showLine(pointer) {
    const sources = all(lessons[place.lesson].element, ".source");
    const id = pointer.dataset.source || runAt(place).dataset.sources?.split(" ")[0];
    const source = sources.find((each) => each.id === id);
    showOnly(sources, source);
    all(document, ".listing [aria-current]").forEach((line) => line.removeAttribute("aria-current"));
    const line = source && all(source, `[value="${pointer.dataset.line}"]`)[0];
    if (!line?.parentElement) return;
    line.setAttribute("aria-current", "true");
    centre(line.parentElement, line);
}

/** @type {(run: HTMLElement, withholds: boolean) => void} */
function showTimeline(run, withholds) {
    const steps = callsAt(place);
    const step = steps.find((each) => positionOf(each) === Math.ceil(place.position)) || steps[0];
    all(run, ".timeline a").forEach((chip, index) => {
        chip.classList.toggle("withheld", withholds && positionOf(steps[index]) > positionOf(step));
        if (chip.parentElement)
            chip.parentElement.hidden = steps[index] !== step && !toPosition(positionOf(steps[index]));
        chip.tabIndex = steps[index] === step ? 0 : -1;
        chip.setAttribute("aria-current", steps[index] === step ? "step" : "false");
    });
    centre(all(run, ".timeline")[0], all(run, ".timeline [aria-current=step]")[0]);
}

/** @type {(run: HTMLElement) => void} A lesson tells of a mistake only once all of it has happened. */
function showResults(run) {
    for (const section of all(run, ".output, .findings")) {
        const pieces = all(section, "[data-from]");
        const waits = (pageAt(place) !== undefined && !followsFinding) || section.matches(".output");
        for (const piece of pieces) piece.hidden = waits && Number(piece.dataset.from) > place.position;
        const givesAway = section.matches(".findings") && questionsAt(place).some(isOpen);
        section.hidden = givesAway || pieces.every((piece) => piece.hidden);
    }
    for (const output of all(run, ".output pre")) output.scrollTop = output.scrollHeight;
}

/** @type {(id: string, names: string[], chosen: number) => void} */
function fillSelect(id, names, chosen) {
    const select = one(`#${id}`, HTMLSelectElement);
    select.replaceChildren(...names.map((name, index) => new Option(name, String(index), false, index === chosen)));
    select.hidden = names.length < 2;
}

/** @type {(run: HTMLElement) => string[]} The value of each of the lesson's parameters. */
const settingsOf = (run) => all(run, "h3 data").map((setting) => setting.getAttribute("value") || "");

/** @type {(parameter: number, value: string) => void} Keeps the other settings, or says which had to go. */
function setParameter(parameter, value) {
    const wanted = settingsOf(runAt(place));
    wanted[parameter] = value;
    const runs = lessons[place.lesson].runs.map(settingsOf);
    /** @type {(run: string[]) => number} */
    const misses = (run) =>
        run[parameter] === value ? run.filter((each, index) => each !== wanted[index]).length : Infinity;
    const nearest = runs.map(misses).indexOf(Math.min(...runs.map(misses)));
    go(toPreset(nearest));
    const others = all(runAt(place), "h3 data")
        .filter((setting, index) => setting.getAttribute("value") !== wanted[index])
        .map((setting) => `${setting.dataset.label} is now ${setting.getAttribute("value")}`);
    one("#mismatch", HTMLElement).textContent =
        others.length > 0 ? `These settings were not recorded together, so ${others.join(" and ")}.` : "";
}

/** @type {(setting: HTMLElement, parameter: number, values: string[]) => HTMLElement} */
function controlFor(setting, parameter, values) {
    const label = document.createElement("label");
    label.dataset.parameter = String(parameter);
    label.append(setting.dataset.label || "");
    if (setting.matches("[data-slides]")) {
        const slider = Object.assign(document.createElement("input"), { type: "range", max: values.length - 1 });
        slider.addEventListener("input", () => setParameter(parameter, values[Number(slider.value)]));
        label.append(slider, document.createElement("output"));
    } else {
        const select = document.createElement("select");
        select.append(...values.map((value) => new Option(value)));
        select.addEventListener("change", () => setParameter(parameter, select.value));
        label.append(select);
    }
    return label;
}

/** A control for each parameter that was recorded at more than one value. */
function showParameters() {
    const lesson = lessons[place.lesson];
    const bar = one("#parameters", HTMLElement);
    const runs = lesson.runs.map(settingsOf);
    /** @type {(parameter: number) => string[]} */
    const valuesOf = (parameter) =>
        [...new Set(runs.map((run) => run[parameter]))].sort((a, b) => Number(a) - Number(b) || 0);
    if (bar.parentElement !== lesson.element) {
        const controls = all(runAt(place), "h3 data").flatMap((setting, parameter) =>
            valuesOf(parameter).length > 1 ? [controlFor(setting, parameter, valuesOf(parameter))] : [],
        );
        const mismatch = Object.assign(document.createElement("p"), { id: "mismatch", role: "status" });
        bar.replaceChildren(...controls, mismatch);
        bar.hidden = controls.length === 0;
        all(lesson.element, ".runs")[0].before(bar);
    }
    one("#mismatch", HTMLElement).textContent = "";
    for (const label of all(bar, "label")) {
        const parameter = Number(label.dataset.parameter);
        const value = runs[place.run][parameter];
        label.querySelectorAll("select").forEach((select) => (select.value = value));
        label.querySelectorAll("output").forEach((output) => (output.value = value));
        label.querySelectorAll("input").forEach((slider) => {
            slider.value = String(valuesOf(parameter).indexOf(value));
            slider.setAttribute("aria-valuetext", value);
        });
    }
}

const moves = { back, next, earlier, later };

function showControls() {
    const lesson = lessons[place.lesson];
    fillSelect("lesson", lessons.map(({ title }, index) => `${index + 1}. ${title}`), place.lesson);
    showParameters();
    one("#origin", HTMLElement).textContent = all(runAt(place), ".origin")[0].textContent;
    one("#paging", HTMLElement).hidden = lesson.pages.length === 0;
    // Not `disabled`, which would drop the keyboard's focus at either end.
    for (const [id, move] of Object.entries(moves))
        one(`#${id}`, HTMLElement).setAttribute("aria-disabled", String(!move()));
    const button = one("#next", HTMLElement);
    const isAsking = isOpen(questionsAt(place)[place.question]);
    button.textContent = isAsking ? "Reveal" : "Next";
    button.classList.toggle("plain", isAsking);
    if (isAsking) button.setAttribute("aria-disabled", "false");
}

/** Returns the step that is shown. */
function show() {
    const lesson = lessons[place.lesson];
    const page = pageAt(place);
    const run = runAt(place);
    const steps = all(run, ".step");
    const step = steps.find((each) => positionOf(each) === place.position) || steps[0];
    showOnly(lessons.map(({ element }) => element), lesson.element);
    showOnly(lesson.pages, page);
    showOnly(lesson.runs, run);
    showOnly(steps, step);
    all(step, ".streams").forEach((streams) => streams.toggleAttribute("open", showsStreams));
    step.querySelectorAll("template").forEach((picture) => picture.replaceWith(picture.content));
    for (const lanes of all(step, "[data-focus]"))
        lanes.scrollLeft = (lanes.scrollWidth * Number(lanes.dataset.focus)) / 100 - lanes.clientWidth * 0.8;
    for (const lanes of all(step, ".lanes")) all(lanes, "th.own").forEach((lane) => centre(lanes, lane));
    for (const telling of page ? all(page, ".telling") : [])
        telling.hidden = !numbers(telling, "runs").includes(place.run);
    showOnly(questionsAt(place), questionsAt(place)[place.question]);
    run.classList.toggle("locked", isLocked(place));
    run.classList.toggle("veiled", isLocked(place) && steps.length === 1);
    const withholds = isLocked(place) || !!page?.matches("[data-withholds]");
    showTimeline(run, withholds);
    showResults(run);
    showLine(step);
    showControls();
    return step;
}

function openMessages() {
    const isWanted = pageAt(place)?.matches("[data-messages]") ?? true;
    for (const messages of all(runAt(place), ".messages"))
        messages.toggleAttribute("open", isWanted || (messages.matches("[data-failed]") && !isLocked(place)));
}

/** @type {(parts: (HTMLElement | undefined)[]) => void} For screen readers. */
function speak(parts) {
    one("#spoken", HTMLElement).textContent = parts.map((part) => part?.innerText || "").join("\n");
}

/** Another export at the same path has other questions, and so another key. */
const storageKey = `cuda-tutor export 1 ${location.pathname} ${all(document, ".choice").length}`;

/** @type {<Result>(use: (storage: Storage) => Result) => Result | undefined} A browser may forbid storage. */
function withStorage(use) {
    try {
        return use(localStorage);
    } catch {
        return undefined;
    }
}

const answerMarks = () => all(document, ".question, .choice");

function remember() {
    const answers = answerMarks().flatMap((each, index) => (each.matches(".answered, .picked") ? [index] : []));
    withStorage((storage) => storage.setItem(storageKey, JSON.stringify({ address: addressOf(place), answers })));
}

/** Marks the answers given before, and returns the address where the reader stopped. */
function recall() {
    /** @type {{address: string, answers: number[]} | undefined} */
    const stored = withStorage((storage) => JSON.parse(storage.getItem(storageKey) || "null"));
    const marks = answerMarks();
    for (const index of stored?.answers || [])
        marks[index]?.classList.add(marks[index].matches(".choice") ? "picked" : "answered");
    all(document, ".answered .picked, .answered .right").forEach((each) => each.toggleAttribute("open", true));
    return stored?.address || "";
}

/** On a phone the page's words may fill the screen, and a question below them would be missed. */
function showQuestion() {
    questionsAt(place)[place.question]?.scrollIntoView({ block: "nearest" });
}

function showTitle() {
    const page = pageAt(place);
    const heading = page && all(page, "h3")[0].firstChild?.textContent?.trim();
    document.title = [heading, lessons[place.lesson].title, "CUDA Tutor"].filter(Boolean).join(" · ");
}

/** @type {(to: Place | undefined, isFromAddress?: boolean) => void} */
function go(to, isFromAddress = false) {
    if (!to) return;
    const turns = to.lesson !== place.lesson || to.page !== place.page;
    const changesRun = to.run !== place.run;
    const changesQuestion = to.question !== place.question;
    place = to;
    if (turns || changesRun) {
        followsFinding = false;
        openMessages();
    }
    const step = show();
    const page = pageAt(place);
    if (turns) all(document, "html, .pages, .runs").forEach((box) => (box.scrollTop = 0));
    if (turns || changesQuestion) showQuestion();
    const run = runAt(place).matches(".veiled") ? [] : all(step, "header, .changes");
    speak(turns || changesRun ? [page, ...run] : changesQuestion ? [questionsAt(place)[place.question]] : run);
    // Back goes page by page, not call by call.
    history[turns && !isFromAddress ? "pushState" : "replaceState"](null, "", addressOf(place));
    showTitle();
    remember();
}

/** @type {(choice: HTMLElement | null) => void} With no choice, it only shows the answer. */
function answer(choice) {
    const question = questionsAt(place)[place.question];
    choice?.classList.add("picked");
    question.classList.add("answered");
    const shown = all(question, ".picked, .right");
    shown.forEach((each) => each.toggleAttribute("open", true));
    openMessages();
    go({ ...place, position: Number(question.dataset.reveal ?? place.position) });
    speak(choice?.matches(".wrong") ? [choice, ...all(question, ".right")] : shown);
    shown[shown.length - 1].scrollIntoView({ block: "nearest" });
}

/** One button carries the whole lesson, the answers too. */
function advance() {
    if (isOpen(questionsAt(place)[place.question])) answer(null);
    else go(next());
}

/** @type {(event: KeyboardEvent) => void} */
function onKey(event) {
    const isInControl = event.target instanceof Element && event.target.matches("select, [type=range]");
    const isForList = isInControl && !event.key.startsWith("Page");
    if (event.altKey || event.ctrlKey || event.metaKey || isForList) return;
    const keys = one("#keys", HTMLDetailsElement);
    const positions = positionsAt(place);
    /** @type {Record<string, () => void>} */
    const actions = {
        PageDown: advance,
        PageUp: () => go(back()),
        ArrowRight: () => go(later()),
        ArrowLeft: () => go(earlier()),
        Home: () => go(toPosition(positions[0])),
        End: () => go(toPosition(positions[positions.length - 1])),
        q: () => all(runAt(place), ".step:not([hidden]) .streams summary")[0]?.click(),
        "?": () => (keys.open = !keys.open),
        Escape: () => (keys.open = false),
    };
    const question = questionsAt(place)[place.question];
    (question ? all(question, "summary") : []).forEach((choice, index) => {
        const letter = String.fromCharCode(65 + index);
        for (const key of [index + 1, letter, letter.toLowerCase()]) actions[key] = () => choice.click();
    });
    // Code that is wider than its box needs the arrows to scroll.
    const box = event.target instanceof HTMLElement && event.target.matches(".listing, pre") ? event.target : null;
    if (!actions[event.key] || (box && box.scrollWidth > box.clientWidth && event.key.startsWith("Arrow"))) return;
    event.preventDefault();
    actions[event.key]();
}

/** @type {(event: MouseEvent) => void} */
function onClick(event) {
    if (!(event.target instanceof Element)) return;
    if (event.target.closest(".picture")) document.body.classList.toggle("zoomed");
    if (event.target.closest(".streams summary")) showsStreams = !showsStreams;
    const choice = event.target.closest(".question:not(.answered) .choice");
    const link = event.target.closest("a");
    if (choice || link) event.preventDefault();
    if (choice instanceof HTMLElement) answer(choice);
    if (!link) return;
    if (link.closest(".findings")) followsFinding = true;
    go(toLink(link.hash));
    if (link.dataset.line) showLine(link);
}

function addThemeSwitch() {
    const button = one("#theme", HTMLElement);
    const isDark = () => getComputedStyle(document.documentElement).colorScheme === "dark";
    button.setAttribute("aria-pressed", String(isDark()));
    button.addEventListener("click", () => {
        document.documentElement.dataset.theme = isDark() ? "light" : "dark";
        button.setAttribute("aria-pressed", String(isDark()));
    });
}

function start() {
    const [settings, parameters, stepper] = Array.from(one("#controls", HTMLTemplateElement).content.children);
    one(".top", HTMLElement).append(settings);
    document.body.append(parameters, stepper);
    document.documentElement.className = "stepped";
    for (const [id, move] of Object.entries(moves))
        one(`#${id}`, HTMLElement).addEventListener("click", move === next ? advance : () => go(move()));
    const lesson = one("#lesson", HTMLSelectElement);
    lesson.addEventListener("change", () => go(toPage(lesson.selectedIndex, 0)));
    addThemeSwitch();
    document.addEventListener("keydown", onKey);
    document.addEventListener("click", onClick);
    window.addEventListener("hashchange", () => go(toAddress(location.hash), true));
    const last = recall();
    place = toAddress(location.hash || last) || { ...place, position: edgeOf(place, "at") };
    openMessages();
    show();
    showQuestion();
    showTitle();
    history.replaceState(null, "", addressOf(place));
}

start();
