package com.example.insurance;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import com.example.insurance.auth.User;
import com.example.insurance.claim.ClaimService;
import com.example.insurance.error.ForbiddenException;
import com.example.insurance.quote.Premiums;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.junit4.SpringRunner;
import org.springframework.test.context.web.WebAppConfiguration;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.context.WebApplicationContext;

@RunWith(SpringRunner.class)
@WebAppConfiguration
@ContextConfiguration(classes = WebConfig.class)
public class InsuranceTest {
  @Autowired private WebApplicationContext context;
  @Autowired private ClaimService claims;
  private MockMvc mvc;

  @Before
  public void setUp() {
    mvc = MockMvcBuilders.webAppContextSetup(context).build();
  }

  @Test
  public void cheapBicyclesPayTheMinimumPremium() {
    assertEquals(30, Premiums.annualPremium(200, true));
  }

  @Test
  public void customersCannotApproveClaims() {
    User customer = new User("customer-1", User.Role.CUSTOMER);
    assertThrows(ForbiddenException.class, () -> claims.approve("c1", customer));
  }

  @Test
  public void policiesNeedAToken() throws Exception {
    mvc.perform(get("/api/policies")).andExpect(status().isUnauthorized());
  }

  @Test
  public void anUndecidedClaimIsNotSettled() throws Exception {
    mvc.perform(post("/api/claims/c1/settle").header("Authorization", "Bearer token-adjuster-1"))
        .andExpect(status().isConflict());
  }
}
