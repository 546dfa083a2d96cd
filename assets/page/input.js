// Turns the browser's keys, clipboard, mouse and touches into the app's input.

/** @typedef {import("./page.js").App} App */

/** The textarea always holds this, selected, to give a tablet's Backspace and Safari's Copy something to act on. */
const filler = " ";
/** In CSS pixels. */
const dragThreshold = 8;
const pixelsForEachNotch = 60;
const longPressMilliseconds = 550;

export const clipboard = {
    /** What was last copied or pasted here. A page may not read the system's unless the user pastes. */
    text: "",
    isInEvent: false,
    /** @type {(text: string) => void} */
    write(text) {
        this.text = text;
        // Unlike navigator.clipboard, this works on a page that is served without TLS.
        if (!this.isInEvent) {
            const fill = (/** @type {ClipboardEvent} */ event) => {
                event.clipboardData?.setData("text/plain", text);
                event.preventDefault();
                event.stopPropagation();
            };
            document.addEventListener("copy", fill, true);
            document.execCommand("copy");
            document.removeEventListener("copy", fill, true);
        }
    },
};

/** @type {(app: App, keyboard: HTMLTextAreaElement, update: () => void) => void} */
export function listenToKeys(app, keyboard, update) {
    const reset = () => {
        keyboard.value = filler;
        keyboard.select();
    };
    keyboard.addEventListener("focus", reset);
    keyboard.addEventListener("keydown", (event) => {
        const name = event.key.toLowerCase();
        // AltGr is reported as Ctrl and Alt, and types a letter. Alt alone is the browser's Back and Forward.
        const ctrl = (event.ctrlKey && !event.altKey) || event.metaKey;
        const isClipboard =
            (ctrl && ["c", "x", "v"].includes(name)) || (event.shiftKey && ["insert", "delete"].includes(name));
        const leavesApp = name === "tab" && !app.state().typing;
        const isLetter = name.length === 1 && name !== " " && !ctrl;
        if (event.isComposing || event.altKey || isClipboard || leavesApp || isLetter) return;
        if (app.press(name, ctrl, event.shiftKey) && (name !== " " || ctrl)) event.preventDefault();
        update();
    });
    const takeTyped = () => {
        if (keyboard.value === "") app.press("backspace", false, false);
        for (const letter of keyboard.value) {
            if (letter === "\n") app.press("enter", false, false);
            else app.type(letter.codePointAt(0) ?? 0);
        }
        reset();
        update();
    };
    keyboard.addEventListener("input", (event) => {
        const isComposed =
            event instanceof InputEvent && (event.isComposing || event.inputType.includes("Composition"));
        if (!isComposed) takeTyped();
    });
    keyboard.addEventListener("compositionend", (event) => {
        keyboard.value = event.data;
        if (event.data === "") reset();
        else takeTyped();
    });
    /** @type {(event: ClipboardEvent, key: string) => void} */
    function useClipboard(event, key) {
        event.preventDefault();
        clipboard.text = key === "v" ? event.clipboardData?.getData("text/plain") ?? "" : "";
        clipboard.isInEvent = true;
        app.press(key, true, false);
        update();
        clipboard.isInEvent = false;
        if (key !== "v" && clipboard.text !== "") event.clipboardData?.setData("text/plain", clipboard.text);
    }
    keyboard.addEventListener("copy", (event) => useClipboard(event, "c"));
    keyboard.addEventListener("cut", (event) => useClipboard(event, "x"));
    keyboard.addEventListener("paste", (event) => useClipboard(event, "v"));
}

/**
 * A finger that moves up or down first scrolls. One that moves sideways first drags, as on a slider.
 * @typedef {{start: PointerEvent, last: PointerEvent, does: "waits" | "scrolls" | "drags" | "held",
 *     timer: number}} Finger
 */

/** @type {(app: App, canvas: HTMLCanvasElement, update: () => void, updateSoon: () => void) => void} */
export function listenToPointer(app, canvas, update, updateSoon) {
    /** @type {(event: MouseEvent) => void} */
    const point = (event) =>
        app.point(
            (event.clientX * canvas.width) / canvas.clientWidth,
            (event.clientY * canvas.height) / canvas.clientHeight,
        );
    const leave = () => app.point(-1e9, -1e9);
    /** @type {Finger | undefined} */
    let finger;

    /** @type {(moving: Finger, event: PointerEvent) => void} */
    function moveFinger(moving, event) {
        const across = Math.abs(event.clientX - moving.start.clientX);
        const down = Math.abs(event.clientY - moving.start.clientY);
        if (moving.does === "waits" && Math.max(across, down) > dragThreshold) {
            moving.does = down > across ? "scrolls" : "drags";
            if (moving.does === "drags") app.button(true, false);
        }
        if (moving.does === "drags") point(event);
        if (moving.does === "scrolls") app.scroll(0, (event.clientY - moving.last.clientY) / pixelsForEachNotch);
        moving.last = event;
    }

    function holdFinger() {
        if (finger?.does !== "waits") return;
        finger.does = "held";
        app.contextClick();
        update();
    }

    canvas.addEventListener("pointerdown", (event) => {
        if (!event.isPrimary) return;
        canvas.setPointerCapture(event.pointerId);
        point(event);
        if (event.pointerType === "touch") {
            const timer = window.setTimeout(holdFinger, longPressMilliseconds);
            finger = { start: event, last: event, does: "waits", timer };
        } else if (event.button === 0) app.button(true, event.shiftKey);
        else if (event.button === 2) app.contextClick();
        update();
    });
    canvas.addEventListener("pointermove", (event) => {
        if (!event.isPrimary) return;
        if (finger) moveFinger(finger, event);
        else point(event);
        // A browser sends moves once a frame already, and a slider's run should start at once.
        if (event.buttons > 0) update();
        else updateSoon();
    });
    /** @type {(event: PointerEvent) => void} */
    function release(event) {
        if (!event.isPrimary) return;
        if (finger?.does === "waits" && event.type === "pointerup") app.button(true, false);
        app.button(false, event.shiftKey);
        window.clearTimeout(finger?.timer);
        finger = undefined;
        update();
    }
    canvas.addEventListener("pointerup", release);
    canvas.addEventListener("pointercancel", release);
    canvas.addEventListener("pointerleave", () => {
        leave();
        updateSoon();
    });
    // The keyboard must stay with the textarea.
    for (const type of ["mousedown", "contextmenu"]) canvas.addEventListener(type, (event) => event.preventDefault());
    canvas.addEventListener(
        "wheel",
        (event) => {
            if (event.ctrlKey) return;
            event.preventDefault();
            const notch = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? pixelsForEachNotch : 3;
            app.scroll(-event.deltaX / notch, -event.deltaY / notch);
            updateSoon();
        },
        { passive: false },
    );
}
