// nock and Polly.js, each patching the global `fetch` as its own guide says. They load only when they are asked for.

export const PEERS = {
  async nock(dir, mode) {
    const { default: nock } = await import("nock");
    nock.back.fixtures = dir;
    nock.back.setMode(mode === "record" ? "record" : "lockdown");
    return async (run) => {
      const { nockDone, context } = await nock.back("nock.json");
      await run();
      nockDone();
      if (mode === "replay") context.assertScopesFinished();
    };
  },

  async polly(dir, mode) {
    const { Polly } = await import("@pollyjs/core");
    const { default: adapter } = await import("@pollyjs/adapter-fetch");
    const { default: persister } = await import("@pollyjs/persister-fs");
    const persisterOptions = { fs: { recordingsDir: dir } };
    return async (run) => {
      const options = { mode, recordIfMissing: false, adapters: [adapter], persister, persisterOptions };
      const polly = new Polly("polly", { ...options, logLevel: "silent" });
      await run();
      await polly.stop();
    };
  },
};
