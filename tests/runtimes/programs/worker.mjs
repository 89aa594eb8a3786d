import { blackbox } from "blackbox/sdk";
import * as suite from "./suite.mjs";

export default {
  async fetch(request) {
    const { task, url, names } = Object.fromEntries(new URL(request.url).searchParams);
    return Response.json(await suite[task](blackbox, url, names?.split(",")));
  },
};
