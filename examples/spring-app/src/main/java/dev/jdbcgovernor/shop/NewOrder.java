package dev.jdbcgovernor.shop;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Positive;

record NewOrder(int customerId, int productId, @Positive @Max(1000) int quantity) {}
