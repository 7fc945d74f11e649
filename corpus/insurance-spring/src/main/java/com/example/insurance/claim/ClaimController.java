package com.example.insurance.claim;

import com.example.insurance.auth.User;
import javax.validation.Valid;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/claims")
public class ClaimController {
  private final ClaimService service;

  public ClaimController(ClaimService service) {
    this.service = service;
  }

  @PostMapping
  public ResponseEntity<Claim> fileClaim(
      @Valid @RequestBody ClaimRequest request, @RequestAttribute("user") User user) {
    return new ResponseEntity<>(service.file(request, user), HttpStatus.CREATED);
  }

  @GetMapping("/{id}")
  public Claim getClaim(@PathVariable("id") String id, @RequestAttribute("user") User user) {
    return service.find(id, user);
  }

  @PostMapping("/{id}/approve")
  public Claim approveClaim(@PathVariable("id") String id, @RequestAttribute("user") User user) {
    return service.approve(id, user);
  }

  @PostMapping("/{id}/deny")
  public Claim denyClaim(@PathVariable("id") String id, @RequestAttribute("user") User user) {
    return service.deny(id, user);
  }

  @PostMapping("/{id}/settle")
  public Claim settleClaim(@PathVariable("id") String id, @RequestAttribute("user") User user) {
    return service.settle(id, user);
  }
}
