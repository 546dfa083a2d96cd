// A student's phone: it shows the open question, and sends a choice. It knows no name.
import { connect, element, withStorage } from "./socket.js";

/**
 * The server leaves out whatever has its usual value.
 * @typedef {{id: number, question: string, choices: string[], round?: number, open?: false, votes?: number[],
 *     earlier_votes?: number[]}} Ballot
 * @typedef {{ballot?: Ballot, choice?: number, refusal?: string}} ClassState
 */

const voterName = "cuda-tutor 1 voter";
const status = element("status", HTMLElement);
const choices = element("choices", HTMLElement);

/** Random, and kept, so that a reload or a second tab changes this browser's vote and adds none. */
const voter = withStorage((storage) => storage.getItem(voterName)) || crypto.getRandomValues(new Uint32Array(4)).join();
withStorage((storage) => storage.setItem(voterName, voter));

/** @type {{ballot: {id: number}, choice: number} | undefined} Sent again if the connection is lost first. */
let unconfirmed;
let shownBallot = "";

/** @type {(kind: string, fields: object) => void} */
const ask = (kind, fields) => send(JSON.stringify({ version: 1, kind, ...fields }));

/** @type {(index: number) => string} */
const letterOf = (index) => String.fromCharCode(65 + index);

/** @type {(tag: string, text: string) => HTMLElement} */
const withText = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

/** @type {(ballot: Ballot, index: number) => HTMLElement} */
function buttonFor(ballot, index) {
    const button = document.createElement("button");
    button.append(withText("b", letterOf(index)), withText("span", ballot.choices[index]));
    button.disabled = ballot.open === false;
    if (ballot.votes) {
        const before = ballot.earlier_votes ? `${ballot.earlier_votes[index]} → ` : "";
        const max = Math.max(1, ballot.votes.reduce((sum, count) => sum + count));
        const bar = Object.assign(document.createElement("meter"), { max, value: ballot.votes[index] });
        button.append(withText("span", `${before}${ballot.votes[index]}`), bar);
    }
    button.addEventListener("click", () => {
        unconfirmed = { ballot: { id: ballot.id }, choice: index };
        status.textContent = "Sending…";
        ask("vote", unconfirmed);
    });
    return button;
}

/** @type {(state: ClassState) => string} */
function statusOf({ ballot, choice, refusal }) {
    if (refusal) return refusal;
    if (!ballot) return "No question is open. The next one will appear here.";
    const round = ballot.round ? `Round ${ballot.round}. ` : "";
    if (ballot.open === false) return `${round}The vote has closed.`;
    if (choice === undefined) return `${round}Choose one.`;
    return `${round}Your vote for ${letterOf(choice)} is in. You can change it.`;
}

/** @type {(state: ClassState) => void} */
function show(state) {
    const { ballot } = state;
    // Only when it changes, so that a button does not go from under a finger.
    if (shownBallot !== JSON.stringify(ballot ?? null)) {
        shownBallot = JSON.stringify(ballot ?? null);
        element("question", HTMLElement).textContent = ballot?.question ?? "CUDA Tutor";
        choices.replaceChildren(...(ballot ? ballot.choices.map((_, index) => buttonFor(ballot, index)) : []));
    }
    Array.from(choices.children).forEach((each, at) => each.setAttribute("aria-pressed", `${at === state.choice}`));
    status.textContent = statusOf(state);
    if (state.refusal || state.choice === unconfirmed?.choice) unconfirmed = undefined;
}

const send = connect("class", (event) => {
    if (typeof event === "string") show(JSON.parse(event));
    else if (!event) status.textContent = "No connection: trying again…";
    else {
        ask("join", { key: voter });
        if (unconfirmed) ask("vote", unconfirmed);
    }
});
