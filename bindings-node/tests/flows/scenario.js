// Runs one scenario of tests/flows/scenarios.json, whose "about" explains the steps.

import assert from "node:assert/strict";

const STORE_ERROR = new Error("the store is down");
const HANDLER_ERROR = new Error("the handler failed");

function recording(store, failing) {
  const [calls, tokens] = [[], new Set()];
  const method = (name) => [
    name,
    (key, token, ...rest) => {
      calls.push([name, key, ...rest]);
      tokens.add(token);
      if (name === failing) throw STORE_ERROR;
      return store[name](key, token, ...rest);
    },
  ];
  return { calls, tokens, store: Object.fromEntries(["claim", "complete", "release"].map(method)) };
}

/** The members of `actual` that `expected` has, as the file spells them. */
function inTermsOf(expected, actual) {
  const error = actual.error === STORE_ERROR ? "store" : (actual.error?.code ?? actual.error);
  const spelled = { ...actual, error, secret_id: actual.secretId };
  return Object.fromEntries(Object.keys(expected ?? spelled).map((name) => [name, spelled[name]]));
}

async function deliver(setting, step) {
  const { waxmark, secrets, now } = setting;
  const [events, handled] = [[], []];
  const { calls, tokens, store } = recording(setting.store, step.store_fails);
  const { scheme, max_body_size: maxBodySize } = step.verifier;
  const verifier = new waxmark.Verifier(scheme, secrets, {
    maxBodySize,
    observer: (event) => events.push(event),
  });
  const handler = async (verified) => {
    handled.push(verified.eventId);
    await runSteps(setting, step.handler.steps);
    if (step.handler.then === "raise") throw HANDLER_ERROR;
    return step.handler.then === "return" ? undefined : step.handler.then;
  };
  const { key_member: member, ...options } = step.receiver;
  const key = member && ((verified) => verified.json()[member]);
  const receiver = new waxmark.Receiver(verifier, handler, { ...options, store, key });

  const reply = await receiver.receive(step.body, step.headers, { now }).catch((error) => {
    if (error !== HANDLER_ERROR) throw error;
  });
  const actual = {
    reply: reply ? inTermsOf(step.expect.reply, reply) : null,
    handler_calls: handled,
    store_calls: calls,
    events: events.map((event, index) => inTermsOf(step.expect.events[index], event)),
  };
  assert.deepEqual(actual, step.expect);
  assert.match([...tokens].join(), calls.length > 0 ? /^[0-9a-f]{32}$/ : /^$/);
}

export async function runSteps(setting, steps) {
  for (const step of steps) {
    if (step.wait) await new Promise((resolve) => setTimeout(resolve, step.wait * 1000));
    else await deliver(setting, step);
  }
}
