// A WebSocket to one of the server's routes, which connects again whenever it is lost.

const firstDelay = 250;
const longestDelay = 4000;

/**
 * @param {string} route
 * @param {(event: string | boolean) => void} hear A message; or true when it opens, and false when it closes.
 * @returns {(message: string) => void} Sends. While it is closed, the message is lost.
 */
export function connect(route, hear) {
    const url = new URL(route, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    let delay = firstDelay;
    /** @type {WebSocket} */
    let socket;
    function open() {
        socket = new WebSocket(url.href);
        socket.onopen = () => {
            delay = firstDelay;
            hear(true);
        };
        socket.onmessage = (event) => hear(String(event.data));
        socket.onclose = () => {
            hear(false);
            // At random, so that a class does not come back all in one moment.
            setTimeout(open, delay * (0.5 + Math.random()));
            delay = Math.min(2 * delay, longestDelay);
        };
    }
    open();
    return (message) => {
        if (socket.readyState === WebSocket.OPEN) socket.send(message);
    };
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function element(id, kind) {
    const found = document.getElementById(id);
    if (!(found instanceof kind)) throw new Error(`The page has no ${id}`);
    return found;
}

/** @type {<Result>(use: (storage: Storage) => Result) => Result | undefined} It may be full, or forbidden. */
export function withStorage(use) {
    try {
        return use(localStorage);
    } catch {
        return undefined;
    }
}
