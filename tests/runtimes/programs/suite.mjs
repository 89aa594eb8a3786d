import { AGENTS } from "./agents.mjs";

/** Records, replays and forks each agent in this process, and reports what happened. The test judges it. */
export async function runSuite(blackbox, url, names = Object.keys(AGENTS)) {
  const report = {};
  for (const name of names) {
    const run = async (options, agent = AGENTS[name]) => {
      const ran = [];
      let sent = 0;
      try {
        const bb = blackbox({ ...options, fetch: (input, init) => (sent++, fetch(input, init)) });
        const result = await agent(bb, url, ran).catch(String);
        return { result, ran, cassette: await bb.finish({ result }), sent };
      } catch (error) {
        return { error: error.message };
      }
    };
    const record = await run({ mode: "record" });
    const fork = { mode: "fork", cassette: record.cassette, at: "sky", set: "storm" };
    const live = await run(fork);
    report[name] = {
      record,
      replay: await run({ mode: "replay", cassette: record.cassette }),
      live,
      liveReplay: await run({ mode: "replay", cassette: live.cassette }),
      scripted: await run({ ...fork, script: Array(2).fill({ type: "final_answer", text: "scripted" }) }),
      changed: await run(
        { mode: "replay", cassette: record.cassette },
        name === "plain" ? AGENTS.streamed : AGENTS.plain,
      ),
    };
  }
  return report;
}

/** Every agent in turn, under whatever the CLI says. */
export async function runUnderCli(blackbox, url) {
  const bb = blackbox();
  const [result, ran] = [[], []];
  for (const agent of Object.values(AGENTS)) result.push(await agent(bb, url, ran));
  await bb.finish({ result });
  return { result, ran: ran.length };
}
