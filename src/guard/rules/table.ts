export const RULES: readonly { id: string; decision: "deny" | "ask"; summary: string }[] = [];
