package com.example.insurance;

import java.net.InetSocketAddress;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;
import org.springframework.web.context.support.AnnotationConfigWebApplicationContext;
import org.springframework.web.servlet.DispatcherServlet;

public final class Application {
  public static void main(String[] args) throws Exception {
    AnnotationConfigWebApplicationContext spring = new AnnotationConfigWebApplicationContext();
    spring.register(WebConfig.class);
    ServletHolder dispatcher = new ServletHolder(new DispatcherServlet(spring));
    dispatcher.setInitOrder(1);
    ServletContextHandler servlets = new ServletContextHandler();
    servlets.addServlet(dispatcher, "/");

    int port = Integer.parseInt(System.getenv().getOrDefault("PORT", "8080"));
    Server server = new Server(new InetSocketAddress("127.0.0.1", port));
    server.setHandler(servlets);
    server.start();
    server.join();
  }
}
