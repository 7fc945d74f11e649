import { safeParse } from "valibot";

function checkWith(c, schema, hook) {
  const result = safeParse(schema, c.req.json());
  if (!result.success) return hook(result, c) ?? c.json(result, 400);
}
