// mneme's gate for OpenCode 1 and 2, written by `mneme install opencode`. It only carries events to mneme and back.
// A hook that throws denies the call, so nothing here may throw except to deny one.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";

const ID = "@ID@";
const HOOK_COMMAND = "@HOOK_COMMAND@";
const HOOK_WORDS = "@HOOK_WORDS@";
const FOLDER = "@FOLDER@";
const MCP_COMMAND = "@MCP_COMMAND@";
const TIMEOUT_MS = 60_000;

// On Windows there is no sh, and a bare name would be looked for in the project first.
function programOnWindows() {
  const folders = [join(homedir(), FOLDER), ...(process.env.PATH ?? "").split(delimiter).filter(isAbsolute)];
  return folders.map((folder) => join(folder, `${HOOK_WORDS[0]}.exe`)).find((path) => existsSync(path));
}

function runHook(payload, cwd) {
  return new Promise((resolve, reject) => {
    const [program, ...args] =
      process.platform === "win32" ? [programOnWindows(), ...HOOK_WORDS.slice(1)] : ["/bin/sh", "-c", HOOK_COMMAND];
    if (!program) return resolve("");
    const options = { cwd, stdio: ["pipe", "pipe", "ignore"], timeout: TIMEOUT_MS, windowsHide: true };
    const child = spawn(program, args, options);
    const chunks = [];
    child.on("error", reject);
    child.on("close", () => resolve(Buffer.concat(chunks).toString()));
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.stdin.on("error", () => {}); // Where there is no mneme, nothing reads it.
    child.stdin.end(JSON.stringify(payload));
  });
}

// Returns the function that sends an event to mneme. `describe` gives a session's parent and folder,
// and `tell` shows a text to the person.
function connect(describe, tell) {
  const places = new Map(); // For each session, its folder and the session that its line of sub-agents began in.
  let hasSaidAbsent = false;

  async function placeOf(id) {
    if (!places.has(id)) {
      const { parent, cwd } = await describe(id);
      places.set(id, { root: parent ? (await placeOf(parent)).root : id, cwd });
    }
    return places.get(id);
  }

  return async (event, session, fields = {}) => {
    try {
      const { root, cwd } = await placeOf(session);
      const payload = { hook_event_name: event, session: root, cwd, ...fields };
      if (session !== root) payload.agent = session;
      const output = await runHook(payload, cwd);
      if (!output && !hasSaidAbsent) {
        hasSaidAbsent = true;
        const remedy = "To get it, follow the note in .mneme/config.toml, or run pipx install on a clone of mneme-gate.";
        tell(`mneme is not installed here, so the decisions of this project are not enforced. ${remedy}`, root);
      }
      const reply = JSON.parse(output);
      if (reply.systemMessage) tell(reply.systemMessage, root);
      return reply;
    } catch {
      return {};
    }
  };
}

async function versionOne({ client, directory }) {
  const isOneShot = process.argv.includes("run"); // `opencode run` has no screen, and exits when the turn ends.
  const answers = new Map(); // Each session's latest message from the model.

  async function describe(id) {
    const session = await client.session.get({ path: { id } }).catch(() => undefined);
    return { parent: session?.data?.parentID, cwd: directory };
  }

  function tell(message) {
    if (isOneShot) {
      console.error(message);
    } else {
      client.tui.showToast({ body: { message, variant: "warning", duration: 20_000 } }).catch(() => {});
    }
  }

  const ask = connect(describe, tell);

  async function endTurn(id, call) {
    const answer = answers.get(id);
    answers.delete(id);
    const wasInterrupted = answer?.finish !== "stop" || Boolean(answer.error);
    const { hold } = await ask("idle", id, { call, can_hold: !isOneShot && !wasInterrupted });
    if (hold) {
      const model = { providerID: answer.providerID, modelID: answer.modelID };
      const body = { agent: answer.agent, model, parts: [{ type: "text", text: hold }] };
      await client.session.promptAsync({ path: { id }, body }).catch(() => {});
    }
  }

  return {
    config: async (config) => {
      config.mcp = { mneme: { type: "local", command: MCP_COMMAND }, ...config.mcp };
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const texts = parts.filter((part) => part.type === "text");
      const prompt = texts.map((part) => part.text).join("\n");
      const synthetic = texts.length > 0 && texts.every((part) => part.synthetic);
      const { context } = await ask("prompt", sessionID, { prompt, synthetic, call: message.id });
      if (context) {
        const id = `${parts.at(-1)?.id ?? "prt_"}mneme`; // Parts are sorted by their ids.
        parts.push({ id, sessionID, messageID: message.id, type: "text", text: context, synthetic: true });
      }
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const { deny } = await ask("before", sessionID, { tool, call: callID, args });
      if (deny) throw new Error(deny);
    },

    "tool.execute.after": async ({ tool, sessionID, callID }, output) => {
      const { context } = await ask("after", sessionID, { tool, call: callID, exit: output?.metadata?.exit });
      if (!context) return;
      if (typeof output?.output === "string") {
        output.output += `\n\n${context}`;
      } else if (Array.isArray(output?.content)) {
        output.content.push({ type: "text", text: context }); // An MCP tool's result.
      }
    },

    event: async ({ event }) => {
      const { sessionID, part, info } = event.properties ?? {};
      if (event.type === "message.updated" && info?.role === "assistant") {
        answers.set(info.sessionID, info);
      } else if (event.type === "session.idle") {
        await endTurn(sessionID, event.id);
      } else if (event.type === "session.compacted") {
        await ask("compacted", sessionID, { call: event.id });
      } else if (part?.type === "tool" && part.state?.status === "error") {
        await ask("failed", part.sessionID, { tool: part.tool, call: part.callID });
      }
    },
  };
}

async function versionTwo({ location, mcp, session, tool }) {
  async function describe(sessionID) {
    const found = await session.get({ sessionID }).catch(() => undefined);
    return { parent: found?.parentID, cwd: found?.location?.directory ?? location.directory };
  }

  // A message's description is all that a plugin can show. Sent before the turn is over, it would prolong the turn.
  function tell(text, sessionID) {
    setTimeout(() => {
      const show = () => session.synthetic({ sessionID, text, description: text, resume: false });
      session.wait({ sessionID }).then(show).catch(() => {});
    });
  }

  const ask = connect(describe, tell);

  await mcp.transform((servers) => {
    if (!servers.get("mneme")) servers.set("mneme", { type: "local", command: MCP_COMMAND });
  });

  await session.hook("prompt", async ({ sessionID, messageID, prompt }) => {
    const { context } = await ask("prompt", sessionID, { prompt: prompt.text, call: messageID });
    if (context) await session.synthetic({ sessionID, text: context, resume: false }).catch(() => {});
  });

  await tool.hook("execute.before", async ({ tool, sessionID, id, input }) => {
    const { deny } = await ask("before", sessionID, { tool, call: id, args: input });
    if (deny) throw new Error(deny);
  });

  await tool.hook("execute.after", async (event) => {
    const { tool, sessionID, id, result } = event;
    if (event.status !== "completed") {
      await ask("failed", sessionID, { tool, call: id });
      return;
    }
    const running = result.metadata?.status === "running";
    const { context } = await ask("after", sessionID, { tool, call: id, exit: result.metadata?.exit, running });
    if (context) {
      const content = result.content ?? JSON.stringify(result.output ?? "");
      const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
      event.result = { ...result, content: [...parts, { type: "text", text: context }] };
    }
  });

  await session.hook("compaction", ({ sessionID }) => ask("compacted", sessionID).then(() => {}));

  await session.hook("experimental.idle", async ({ sessionID, background }) => {
    const { hold } = await ask("idle", sessionID, { can_hold: true, background: background?.length > 0 });
    if (hold) await session.synthetic({ sessionID, text: hold }).catch(() => {});
  });
}

export default { id: ID, server: versionOne, setup: versionTwo };
