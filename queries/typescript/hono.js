import { HTTPException } from "hono/http-exception";

function signedIn(c) {
  if (!c.get("jwtPayload")) throw new HTTPException(401);
}
