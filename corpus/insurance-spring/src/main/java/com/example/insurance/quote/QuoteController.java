package com.example.insurance.quote;

import java.util.Collections;
import java.util.Map;
import javax.validation.Valid;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class QuoteController {
  @PostMapping("/api/quotes")
  public Map<String, Integer> quote(@Valid @RequestBody CoverRequest request) {
    return Collections.singletonMap("premium", Premiums.annualPremium(request.bicycleValue, request.keptIndoors));
  }
}
