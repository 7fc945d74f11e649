import { UnauthorizedException } from "@nestjs/common";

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
