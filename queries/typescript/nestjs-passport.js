import { UnauthorizedException } from "@nestjs/common";

function signIn(req) {
  if (!users.findUser(req.body.credentials)) throw new UnauthorizedException();
}

export class AuthGuard {
  canActivate(context) {
    this.handleRequest(null, context.switchToHttp().getRequest().user, null, context);
    return true;
  }

  handleRequest(error, user) {
    if (!user) throw new UnauthorizedException();
    return user;
  }
}
