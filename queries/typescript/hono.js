import { HTTPException } from "hono/http-exception";

function checkWith(c, check) {
  return check(c.req.json(), c);
}

function signedIn(c) {
  if (!c.get("jwtPayload")) throw new HTTPException(401);
}
