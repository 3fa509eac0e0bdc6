export async function leaderboardPage() {}
