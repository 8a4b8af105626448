package dev.jdbcgovernor.shop;

import org.springframework.data.repository.ListCrudRepository;

interface Products extends ListCrudRepository<Product, Integer> {}
