package dev.jdbcgovernor.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

@Entity
@Table(name = "products")
class Product {
  @Id int id;
  String name = "";
  int priceCents;
}
