import { think } from "../../examples/stand-in/think.mjs";

export const SUNNY_ANSWER = "Lisbon: 24°C and sunny beats Oslo's rain.";
export const STORM = { tempC: 9, sky: "storm" };
export const STORM_ANSWER = "Neither is great; Lisbon has a storm and Oslo has rain.";

/** A `reply` for `modelServer` that plays the trip helper's model: its answer follows from the tool results it is sent. */
export function tripModel({ userTexts, toolResults }) {
  const { text, cities } = think(userTexts[0], toolResults.map(({ content }) => content));
  return { text, toolCalls: cities?.map((city) => ({ name: "get_weather", arguments: { city } })) };
}
