-- Lets an application's role analyze tables that it does not own, on PostgreSQL.
-- Replace app_role, run this as the tables' owner, and put into the rules:
--
--   statistics:
--     analyze_function: public.governor_analyze

CREATE FUNCTION public.governor_analyze(target regclass, column_names text[]) RETURNS void
LANGUAGE plpgsql
SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET lock_timeout = '50ms'
AS $$
BEGIN
  IF NOT has_any_column_privilege(session_user, target, 'SELECT, INSERT, UPDATE') THEN
    RAISE insufficient_privilege;
  END IF;
  -- A regclass prints itself quoted and, under this search path, with its schema.
  EXECUTE format('ANALYZE (SKIP_LOCKED) %s %s', target,
                 (SELECT '(' || string_agg(quote_ident(c), ', ') || ')' FROM unnest(column_names) AS c));
END
$$;

REVOKE ALL ON FUNCTION public.governor_analyze(regclass, text[]) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION public.governor_analyze(regclass, text[]) TO app_role;
