package com.example.insurance.auth;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.springframework.http.HttpHeaders;
import org.springframework.web.servlet.handler.HandlerInterceptorAdapter;

public class AuthInterceptor extends HandlerInterceptorAdapter {
  private final Map<String, User> sessions = new ConcurrentHashMap<>();

  public AuthInterceptor() {
    sessions.put("token-customer-1", new User("customer-1", User.Role.CUSTOMER));
    sessions.put("token-customer-2", new User("customer-2", User.Role.CUSTOMER));
    sessions.put("token-adjuster-1", new User("adjuster-1", User.Role.ADJUSTER));
  }

  @Override
  public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    User user = header == null ? null : sessions.get(header.replaceFirst("^Bearer ", ""));
    if (user == null) {
      response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
      return false;
    }
    request.setAttribute("user", user);
    return true;
  }
}
