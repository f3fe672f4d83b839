// mneme's gate for OpenCode, written by `mneme install opencode`. It only carries events to mneme and back.
// A hook that throws denies the call, so nothing here may throw except to deny one.
import { spawn } from "node:child_process";

const HOOK_COMMAND = "@HOOK_COMMAND@";
const MCP_COMMAND = "@MCP_COMMAND@";
const TIMEOUT_MS = 60_000;
const IS_ONE_SHOT = process.argv.includes("run"); // `opencode run` has no screen, and exits when the turn ends.

function runHook(payload, cwd) {
  return new Promise((resolve, reject) => {
    const options = { cwd, stdio: ["pipe", "pipe", "ignore"], timeout: TIMEOUT_MS };
    const child = spawn("/bin/sh", ["-c", HOOK_COMMAND], options);
    const chunks = [];
    child.on("error", reject);
    child.on("close", () => resolve(Buffer.concat(chunks).toString()));
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.stdin.on("error", () => {}); // Where there is no mneme, nothing reads it.
    child.stdin.end(JSON.stringify(payload));
  });
}

export const Mneme = async ({ client, directory }) => {
  const roots = new Map(); // From each session to the one that its line of sub-agents began in.
  const answers = new Map(); // Each session's latest message from the model.
  let hasSaidAbsent = false;

  async function rootOf(id) {
    if (!roots.has(id)) {
      const session = await client.session.get({ path: { id } }).catch(() => undefined);
      const parent = session?.data?.parentID;
      roots.set(id, parent ? await rootOf(parent) : id);
    }
    return roots.get(id);
  }

  function tell(message) {
    if (IS_ONE_SHOT) {
      console.error(message);
    } else {
      client.tui.showToast({ body: { message, variant: "warning", duration: 20_000 } }).catch(() => {});
    }
  }

  async function ask(event, session, fields = {}) {
    try {
      const root = await rootOf(session);
      const payload = { hook_event_name: event, session: root, cwd: directory, ...fields };
      if (session !== root) payload.agent = session;
      const output = await runHook(payload, directory);
      if (!output && !hasSaidAbsent) {
        hasSaidAbsent = true;
        tell("mneme is not installed here, so the decisions of this project are not enforced.");
      }
      const reply = JSON.parse(output);
      if (reply.systemMessage) tell(reply.systemMessage);
      return reply;
    } catch {
      return {};
    }
  }

  async function endTurn(id, call) {
    const answer = answers.get(id);
    answers.delete(id);
    const wasInterrupted = answer?.finish !== "stop" || Boolean(answer.error);
    const { hold } = await ask("idle", id, { call, can_hold: !IS_ONE_SHOT && !wasInterrupted });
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
};
