package dev.jdbcgovernor.testing;

import static java.util.Objects.requireNonNull;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/**
 * Headless Chromium, which can reach 127.0.0.1 alone. A module that uses it depends on Selenium's
 * Chrome driver.
 */
public final class Browser implements AutoCloseable {
  /** It warns where it has no DevTools bindings for the browser, which nothing here needs. */
  private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

  private final ChromeDriver driver;

  private Browser(ChromeDriver driver) {
    this.driver = driver;
  }

  /** Where Chromium is not installed the calling test is skipped, or fails if {@code CI=true}. */
  public static Browser start() throws IOException {
    SELENIUM.setLevel(Level.SEVERE);
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(Binaries.find("chromium", "chromium").toFile())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (new UnixSystem().getUid() == 0) {
      // Chromium's sandbox refuses to run as root.
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
    ChromeDriverService service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Binaries.find("chromedriver", "chromium-driver").toFile())
            .build();
    Browser browser = new Browser(new ChromeDriver(service, options));
    browser.resize(1280, 900);
    return browser;
  }

  public void open(String url) {
    driver.get(url);
  }

  public void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  /** For the mouse and the keyboard. */
  public Actions actions() {
    return new Actions(driver, Duration.ZERO);
  }

  /** Fails the requests whose URLs match these patterns, and no others. */
  public void block(String... patterns) {
    driver.executeCdpCommand("Network.enable", Map.of());
    driver.executeCdpCommand("Network.setBlockedURLs", Map.of("urls", List.of(patterns)));
  }

  public void deleteCookies() {
    driver.manage().deleteAllCookies();
  }

  public WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** The visible text of each match, read in one step, since a live page replaces its elements. */
  public List<String> texts(String selector) {
    Object texts =
        evaluate(
            "return [...document.querySelectorAll(arguments[0])]"
                + ".map(node => node.innerText.replace(/\\s+/g, ' ').trim())",
            selector);
    return ((List<?>) texts).stream().map(String::valueOf).toList();
  }

  /** Runs a script that returns a value. */
  public Object evaluate(String script, Object... arguments) {
    return requireNonNull(driver.executeScript(script, arguments), script);
  }

  /** Script errors, failed requests and policy violations since the last call. */
  public List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
        .map(LogEntry::getMessage)
        .toList();
  }

  public void screenshot(Path file) throws IOException {
    Files.write(file, driver.getScreenshotAs(OutputType.BYTES));
  }

  @Override
  public void close() {
    driver.quit();
  }
}
