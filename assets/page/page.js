// Starts the window, which is app.wasm, and gives it what only a page can: sockets, storage, files and the address.
/* global loadApp */
import { clipboard, listenToKeys, listenToPointer } from "./input.js";
import { connect, element, withStorage } from "./socket.js";

/**
 * What app/browser/main.cpp exports.
 * @typedef {object} App
 * @property {(selector: string) => boolean} attach
 * @property {(address: string) => void} goTo
 * @property {(name: string, ctrl: boolean, shift: boolean) => boolean} press
 * @property {(letter: number) => void} type
 * @property {(x: number, y: number) => void} point
 * @property {(down: boolean, shift: boolean) => void} button
 * @property {() => void} contextClick
 * @property {(x: number, y: number) => void} scroll
 * @property {(name: string, bytes: ArrayBuffer, opens: boolean) => void} addFile
 * @property {(message: string) => void} tell
 * @property {(width: number, height: number) => boolean} update
 * @property {() => void} paint
 * @property {() => AppState} state
 * @property {() => string} screenText
 *
 * @typedef {object} AppState
 * @property {string} address
 * @property {string} page
 * @property {string} title
 * @property {boolean} busy
 * @property {boolean} animates
 * @property {boolean} typing
 * @property {boolean} fullScreen
 *
 * @typedef {object} AppModule
 * @property {(path: string, bytes: string | ArrayBuffer) => void} addCourseFile
 * @property {new (lecturerKey: string, recordsText: boolean) => App} App
 */

const fonts = ["Inter-Regular", "Inter-SemiBold", "Inter-Italic", "JetBrainsMono-Regular", "JetBrainsMono-Bold"];
const storagePrefix = "cuda-tutor 1 ";
const mostFileBytes = 16 << 20;
/** In CSS pixels. Below it the window's type would be too small to read. */
const leastScreenSide = 500;
/** Safari refuses more than 100 changes of the address in 30 seconds. */
const addressMilliseconds = 350;
/** A result that comes within this is painted together with the change that asked for it. */
const quickRunMilliseconds = 16;

const canvas = element("window", HTMLCanvasElement);
const keyboard = element("keyboard", HTMLTextAreaElement);
const files = element("files", HTMLInputElement);

/** @type {App | undefined} */
let app;
/** @type {AppState | undefined} As it was last shown. */
let shown;
let isUpdating = false;
let isUpdateDue = false;
let addressTimer = 0;
let paintTimer = 0;

/** @type {(reason: string) => void} Leaves the links to the plain pages. */
function offerInstead(reason) {
    app = undefined;
    element("reason", HTMLElement).textContent = reason;
    document.body.classList.remove("running");
    canvas.hidden = keyboard.hidden = true;
}

/** @type {(state: AppState) => void} Back goes page by page, not call by call. */
function showAddress(state) {
    if (state.address === shown?.address) return;
    window.clearTimeout(addressTimer);
    const replace = () => history.replaceState(null, "", `#${state.address}`);
    if (!shown) replace();
    else if (state.page === shown.page) addressTimer = window.setTimeout(replace, addressMilliseconds);
    else {
        if (location.hash !== `#${shown.address}`) history.replaceState(null, "", `#${shown.address}`);
        history.pushState(null, "", `#${state.address}`);
    }
}

/** @type {(state: AppState) => void} */
function showState(state) {
    showAddress(state);
    document.title = `${state.title} · CUDA Tutor`;
    if (state.typing !== shown?.typing) {
        keyboard.inputMode = state.typing ? "text" : "none";
        // A tablet looks at the mode only when the focus arrives.
        if (navigator.maxTouchPoints > 0) keyboard.blur();
        keyboard.focus();
    }
    if (shown && state.fullScreen !== shown.fullScreen) {
        const change = state.fullScreen ? document.documentElement.requestFullscreen?.() : document.exitFullscreen?.();
        change?.catch(() => {});
    }
    shown = state;
}

function paint() {
    window.clearTimeout(paintTimer);
    paintTimer = 0;
    app?.paint();
}

function update() {
    if (!app || isUpdating) return;
    isUpdating = true;
    try {
        const width = Math.round(canvas.clientWidth * devicePixelRatio);
        const height = Math.round(canvas.clientHeight * devicePixelRatio);
        const isResized = canvas.width !== width || canvas.height !== height;
        if (isResized) Object.assign(canvas, { width, height });
        const hasChanged = app.update(width, height);
        const state = app.state();
        const mayWait = state.busy && !isResized && (paintTimer !== 0 || shown?.busy === false);
        if (mayWait) paintTimer ||= window.setTimeout(paint, quickRunMilliseconds);
        else if (hasChanged || isResized || paintTimer !== 0) paint();
        showState(state);
        if (shown?.animates) updateSoon();
    } catch (error) {
        console.error(error);
        offerInstead("The app has stopped. Reload the page: your edits are kept.");
    }
    isUpdating = false;
}

function updateSoon() {
    if (isUpdateDue) return;
    isUpdateDue = true;
    requestAnimationFrame(() => {
        isUpdateDue = false;
        update();
    });
}

/** @type {(bytes: Uint8Array) => string} As the desktop reads a file: UTF-8, UTF-16 with its mark, or Latin-1. */
function decode(bytes) {
    const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
    try {
        return new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
    } catch {
        return new TextDecoder("windows-1252").decode(bytes);
    }
}

/** What app/browser calls. */
const host = {
    decode,
    /** @type {(route: string) => {send: (message: string) => void, take: () => string | boolean | undefined}} */
    connect(route) {
        /** @type {(string | boolean)[]} */
        const events = [];
        const send = connect(route, (event) => {
            events.push(event);
            // A result is drawn at once. Votes may come by the hundred.
            if (route === "runs") update();
            else updateSoon();
        });
        return { send, take: () => events.shift() };
    },
    /** @type {(key: string) => string | null | undefined} */
    load: (key) => withStorage((storage) => storage.getItem(storagePrefix + key)),
    /** @type {(key: string, text: string) => boolean} */
    store: (key, text) => withStorage((storage) => (storage.setItem(storagePrefix + key, text), true)) ?? false,
    /** @type {(key: string) => void} */
    forget: (key) => withStorage((storage) => storage.removeItem(storagePrefix + key)),
    keys: () =>
        (withStorage(Object.keys) ?? [])
            .filter((key) => key.startsWith(storagePrefix))
            .map((key) => key.slice(storagePrefix.length)),
    readClipboard: () => clipboard.text,
    /** @type {(text: string) => void} */
    writeClipboard: (text) => clipboard.write(text),
    pickFiles: () => files.click(),
    /** @type {(name: string, bytes: Uint8Array) => void} */
    download(name, bytes) {
        const href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" }));
        Object.assign(document.createElement("a"), { href, download: name }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
    /** @type {(address: string) => string} */
    linkTo: (address) => `${location.origin}${location.pathname}#${address}`,
};

/** @type {(chosen: File[]) => Promise<void>} The one with a main function opens, and the others lie beside it. */
async function openFiles(chosen) {
    const large = chosen.find((file) => file.size > mostFileBytes);
    if (large) app?.tell(`${large.name} is larger than the ${mostFileBytes >> 20} MiB that this page opens.`);
    const contents = large ? [] : await Promise.all(chosen.map((file) => file.arrayBuffer()));
    const main = Math.max(0, contents.findIndex((bytes) => /\bmain\s*\(/.test(decode(new Uint8Array(bytes)))));
    contents.forEach((bytes, index) => app?.addFile(chosen[index].name, bytes, index === main));
    keyboard.focus();
    update();
}

/** Takes it out of the address, which is on the projector, and keeps it for this tab. */
function takeLecturerKey() {
    const given = new URLSearchParams(location.hash.slice(1)).get("lecturer");
    const name = `${storagePrefix}lecturer ${location.pathname}`;
    if (given) withStorage(() => sessionStorage.setItem(name, given));
    return given ?? withStorage(() => sessionStorage.getItem(name)) ?? "";
}

/** @type {(path: string) => Promise<Response>} */
async function fetchOwn(path) {
    const response = await fetch(path);
    if (!response.ok) throw new Error(`${path}: ${response.status}`);
    return response;
}

/** @type {(started: App) => void} */
function listen(started) {
    listenToKeys(started, keyboard, update);
    listenToPointer(started, canvas, update, updateSoon);
    canvas.addEventListener("pointerup", () => keyboard.focus());
    canvas.addEventListener("pointerdown", (event) => event.pointerType === "touch" || keyboard.focus());
    canvas.addEventListener("webglcontextlost", () => offerInstead("The picture was lost. Reload the page."));
    window.addEventListener("resize", updateSoon);
    window.addEventListener("hashchange", () => {
        window.clearTimeout(addressTimer);
        if (new URLSearchParams(location.hash.slice(1)).has("lecturer")) return location.reload();
        started.goTo(location.hash.slice(1));
        shown = undefined;
        update();
    });
    files.addEventListener("change", () => openFiles(Array.from(files.files ?? [])).then(() => (files.value = "")));
    window.addEventListener("dragover", (event) => event.preventDefault());
    window.addEventListener("drop", (event) => {
        event.preventDefault();
        openFiles(Array.from(event.dataTransfer?.files ?? []));
    });
}

async function start() {
    const [module, course, faces] = await Promise.all([
        loadApp({ host }),
        fetchOwn("course").then((response) => response.json()),
        Promise.all(fonts.map((name) => fetchOwn(`fonts/${name}`).then((response) => response.arrayBuffer()))),
    ]);
    for (const [path, text] of Object.entries(course.files)) module.addCourseFile(path, text);
    faces.forEach((bytes, index) => module.addCourseFile(`/share/cuda-tutor/fonts/${fonts[index]}.ttf`, bytes));
    const recordsText = new URLSearchParams(location.search).has("screen-text");
    const started = new module.App(takeLecturerKey(), recordsText);
    if (!started.attach("#window")) return offerInstead("This browser has no WebGL 2, which the live app needs.");
    app = started;
    if (recordsText) Object.assign(window, { cudaTutor: started });
    canvas.hidden = keyboard.hidden = false;
    document.body.classList.add("running");
    element("reason", HTMLElement).textContent = "The live app is a picture, which a screen reader cannot read.";
    listen(started);
    started.goTo(location.hash.slice(1));
    update();
}

const startOrSay = () => start().catch((error) => offerInstead(`The live app did not load (${error}). Try reloading.`));

if (typeof WebAssembly === "undefined") {
    offerInstead("This browser has no WebAssembly, which the live app needs.");
} else if (Math.min(screen.width, screen.height) < leastScreenSide) {
    offerInstead("The live app needs a larger screen than this.");
    const anyway = element("anyway", HTMLButtonElement);
    anyway.hidden = false;
    anyway.addEventListener("click", () => ((anyway.hidden = true), startOrSay()));
} else {
    startOrSay();
}
